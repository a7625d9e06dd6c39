#include "host/games/subtraction/fill/sieve_threads.hpp"

#include "host/run/backend.hpp"
#include "host/run/pipeline.hpp"
#include "host/run/relay.hpp"
#include "host/run/thread_pool.hpp"
#include "kernels/device/devices.hpp"
#include "kernels/move_sieve/cpu/plane_sieve.hpp"
#include "kernels/move_sieve/cpu/strike.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

class ThreadedSieveEngine final : public SieveEngine {
 public:
  ThreadedSieveEngine(unsigned threads, u64 least_work)
      : least_work_(least_work), engines_(threads), threads_(threads) {}

  [[nodiscard]] u64 least_work() const override { return least_work_; }

  // The threads read the sieve's own bitmaps, so there is no copy to update.
  void update(std::span<const u64> /*pool*/, u64 /*first_word*/, u64 /*words*/) override {}

  void strike(const Strike& strike) override {
    constexpr u64 kUsualTiles = 64;
    const u64 tiles = strike.open.size() / kTileWords;
    const u64 size = threads_.size();
    const u64 parts =
        size == 1 ? 1 : std::min(tiles, size * std::clamp<u64>(tiles / kUsualTiles / size, 1, 4));
    threads_.run(parts, [&](u64 part, unsigned member) {
      engines_[member].engine.strike(strike, tiles * part / parts, tiles * (part + 1) / parts);
    });
  }

 private:
  struct alignas(64) Member {
    cpu::TileSieveEngine engine;
  };

  u64 least_work_;
  std::vector<Member> engines_;
  ThreadPool threads_;
};

}  // namespace

std::unique_ptr<SieveEngine> make_sieve_engine(Backend& backend, const RunOptions& run,
                                               double bytes, u64 least_work) {
  try {
    if (backend == Backend::kCuda) return cuda::make_sieve_engine(bytes, least_work);
  } catch (const KernelError& error) {
    if (error.kind() != KernelError::kTooBig) throw;
    leave_device(backend, run, error);
  }
  return std::make_unique<ThreadedSieveEngine>(
      run.threads, least_work != 0 ? least_work : tuning::kLeastSharedStrike);
}

void sieve_planes(cpu::GrundySieve& sieve, const SieveSetup& setup, const RunOptions& run) {
  const auto threads =
      static_cast<unsigned>(lesser<u64>(setup.plane_threads, sieve.most_planes_at_once()));
  std::vector<std::optional<cpu::PlaneSieve>> workers(threads);
  run.count_work(sieve.cells_done());
  while (!sieve.is_complete()) {
    const u32 first = sieve.values();
    const auto shape = PipelineShape::independent(sieve.table().geometry.planes() - first, threads);
    Relay relay(shape.slots);
    const auto fill = [&](const Task& task) {
      Relay::Leg leg(relay, task.index);
      // No plane begins while a checkpoint is due, so that all planes under way come to an end.
      if (task.index > 0 && setup.journal != nullptr && setup.journal->due()) throw Abandoned();
      auto& worker = workers[task.worker];
      if (!worker) worker.emplace(sieve.table(), threads == 1 ? setup.engine.get() : nullptr);
      return sieve.fill_plane(
          *worker, first + static_cast<u32>(task.index),
          {[&](u64 tiles) { static_cast<void>(leg.await(tiles)); },
           [&](u64 tiles) { leg.publish(tiles); }, [&](u64 cells) { run.count_work(cells); }});
    };
    try {
      Pipeline<u64> pipeline(shape, fill);
      while (!sieve.is_complete()) sieve.finish_plane(pipeline.next().value());
    } catch (const Abandoned&) {
      save_if_due(setup.journal);
    }
  }
}

}  // namespace nimbit
