// Computes the rows of a job whose keys do not depend on each other, such as the m of a sweep or
// the games of a census. A chunk is a run of consecutive keys. Chunks are computed and verified on
// all threads and devices, and a RowCollector takes them in order, so no byte of the result depends
// on how they were cut.
//
// Each kind of job supplies a Subject, a class with these members:
//
//   Shared, Engine, Checker    a back end's shared data; one thread's workspace; its verifier
//   Work                       a worker's buffers for one chunk
//   wants_rows()               whether every row is fetched from the back end
//   plan(keys, main, workers)  prepares to compute these keys, also on a retry; returns a ChunkPlan
//   make_shared(backend, chunk, engines, for_cross_check)
//   equip(engine, checker, seed)         sets up a new workspace; the reference gets a null engine
//   compute(engine, checker, keys, work, chunk)    returns the CheckCounts
//   cross_check(cross, keys, work, chunk)
//   rows_of(work)              the chunk's rows, once they are verified
#pragma once

#include <algorithm>
#include <future>
#include <memory>
#include <mutex>

#include "host/base/stopwatch.hpp"
#include "host/rows/collector.hpp"
#include "host/run/backend.hpp"
#include "host/run/pipeline.hpp"
#include "host/run/relay.hpp"
#include "kernels/device/devices.hpp"

namespace nimbit {

struct ChunkPlan {
  u64 most_keys;  // in a chunk; a back end may take fewer

  // kFixed always uses that size. The others shrink the chunks when one takes long. kCautious also
  // starts with a single key, for keys whose cost cannot be predicted.
  enum class Pace : u8 { kFixed, kMeasured, kCautious } pace;

  u64 first_cost = 0;  // as in WorkCounter

  // If some keys take far longer than others, many finished chunks may wait behind a slow one, and
  // no worker ever waits for the chunk before its own.
  bool is_uneven = false;

  const char* key_name = nullptr;  // as in WorkCounter::Found
};

// Returns the seconds that one more key takes, as seconds_for_each() does. run(count, sink)
// computes `count` keys. The sink that it gets prepares the rows as `sink` does, and then drops
// them.
inline double seconds_for_each_key(u64 least, u64 most, const RowSink* sink,
                                   const std::function<void(u64, const RowSink*)>& run) {
  const RowSink dropper{.prepare = [sink](const RowView& rows, u64 before) {
    sink->prepare(rows, before);
    return RowSink::Delivery();
  }};
  return seconds_for_each(least, most, [&](u64 count) {
    try {
      run(count, sink != nullptr ? &dropper : nullptr);
    } catch (const Refusal&) {
      return;  // the job reports it if it gets there
    }
  });
}

template <class Subject>
class ChunkedRun {
 public:
  // Computes the collector's keys up to `last`. If a device runs out of memory, the job goes on
  // from where it was in chunks of half the size.
  static Report run(Subject& subject, RowCollector& collector, u64 last,
                    const BackendChoice& choice, const RunOptions& options, Journal* journal) {
    constexpr u64 kSmallestChunk = 64;
    Report report{.backend = choice.main, .remark = choice.remark};
    if (options.verify == Verify::kCross) report.compared_with = describe_cross_check(choice);
    for (u64 chunk = kMaxU64;; chunk /= 2) {
      try {
        const Window keys{collector.rest().first, last - collector.rest().first + 1};
        ChunkedRun(subject, collector, keys, choice, options, chunk).take_all(journal, report);
        return report;
      } catch (const KernelError& error) {
        if (error.kind() != KernelError::kOutOfMemory) throw;
        if (chunk == kMaxU64 || chunk <= kSmallestChunk) throw;
        options.warn(std::string(error.what()) + "; going on in smaller chunks");
      }
    }
  }

 private:
  // An engine and its checker. A device has only a few stations, which all the workers share.
  struct Station {
    std::mutex mutex;
    bool ready = false;
    std::unique_ptr<typename Subject::Engine> engine;
    std::optional<typename Subject::Checker> checker;
  };

  // The main or the cross-check's back end: a Shared for the CPU or each device, and the stations.
  struct Side {
    std::vector<std::unique_ptr<typename Subject::Shared>> shared;
    std::vector<Station> stations;
    bool on_device = false;
  };

  struct Result {
    Window window;
    CheckCounts checked{};
    RowChunk chunk{};
    std::optional<Rows> waiting{};  // rows that the job's thread has to pick and prepare
  };

  // Lowers `chunk` to the size that it uses.
  ChunkedRun(Subject& subject, RowCollector& collector, Window keys, const BackendChoice& choice,
             const RunOptions& options, u64& chunk)
      : subject_(subject), collector_(collector), choice_(choice), options_(options), keys_(keys) {
    constexpr u64 kChunksAhead = 128;  // for each worker, if they are uneven
    constexpr u64 kReferenceChunk = 1024;
    const bool cross_checked = options.verify == Verify::kCross;
    // The CPU gets every thread if it does any of the work.
    const unsigned threads =
        std::max(engines_on(choice.main), cross_checked ? engines_on(choice.cross) : 0);
    plan_ = subject.plan(keys, choice.main, threads);
    chunk = std::min(
        {chunk, plan_.most_keys, choice.main == Backend::kReference ? kReferenceChunk : kMaxU64});
    chunk = open(main_, choice.main, chunk, false);
    if (cross_checked) chunk = open(cross_, choice.cross, chunk, true);
    most_chunk_ = chunk;
    next_chunk_ = plan_.pace == ChunkPlan::Pace::kCautious ? 1 : chunk;
    shape_ = PipelineShape::independent(divide_up(keys_.count, next_chunk_), threads);
    shape_.tasks = keys_.count;
    if (plan_.is_uneven) shape_.slots = kChunksAhead * shape_.workers + 1;
    work_.resize(std::max(shape_.workers, 1U));
  }

  [[nodiscard]] unsigned devices() const {
    return std::max(static_cast<unsigned>(choice_.devices.size()), 1U);
  }

  // A device gets enough streams to stay busy while some wait for the host.
  [[nodiscard]] unsigned engines_on(Backend backend) const {
    if (backend != Backend::kCuda) return options_.threads;
    return std::clamp(options_.threads, devices(), devices() * (subject_.wants_rows() ? 16 : 4));
  }

  // Sets up the side, and returns the chunk size that its back end accepts, at most `chunk`.
  u64 open(Side& side, Backend backend, u64 chunk, bool for_cross_check) {
    side.stations = std::vector<Station>(engines_on(backend));
    side.on_device = backend == Backend::kCuda;
    if (backend == Backend::kReference) return chunk;
    const unsigned count = side.on_device ? devices() : 1;
    const auto engines = static_cast<unsigned>(divide_up(side.stations.size(), count));
    side.shared.resize(count);
    std::vector<std::future<void>> makers;
    makers.reserve(count);
    for (unsigned i = 0; i < count; ++i) {
      makers.push_back(std::async(count > 1 ? std::launch::async : std::launch::deferred, [&, i] {
        on_device_of(choice_, i, [&] {
          side.shared[i] = subject_.make_shared(backend, chunk, engines, for_cross_check);
        });
      }));
    }
    for (auto& maker : makers) maker.get();
    u64 size = chunk;
    for (const auto& shared : side.shared) size = std::min(size, shared->chunk_size());
    return size;
  }

  void take_all(Journal* journal, Report& report) {
    report.threads = static_cast<unsigned>(work_.size());
    report.devices = std::min(choice_.devices.size(), work_.size());
    collector_.count_in(options_.progress, plan_.first_cost, plan_.key_name);
    Relay starts(shape_.slots);
    Relay links(shape_.slots);
    Pipeline<Result> pipeline(shape_, [&](const Task& task) {
      Relay::Leg link(links, task.index);
      return process(claim(starts, task), task.worker, link);
    });
    for (u64 left = keys_.count; left > 0;) {
      Result result = wait_for(journal, [&] { return pipeline.next().value(); });
      left -= result.window.count;
      report.computed += result.window.count;
      report.verified += result.checked.values;
      report.stretches += result.checked.stretches;
      if (journal != nullptr) journal->record_work(report.backend, result.checked.values);
      options_.count_work(result.window.count);
      if (result.waiting) {
        collector_.pick(*result.waiting);
        collector_.prepare(*result.waiting, collector_.totals().count, result.chunk);
      }
      if (!collector_.take(result.window.count, result.chunk)) return;
      if (left > 0) save_if_due(journal);
    }
  }

  // Takes the task's keys, which follow those of the task before. Past the end there are none.
  // A dry run may take them from anywhere, if the share that is done does not depend on that.
  Window claim(Relay& starts, const Task& task) {
    Relay::Leg leg(starts, task.index);
    const u64 before = leg.await(0);
    const u64 count = std::min<u64>(next_chunk_, keys_.count - before);
    leg.publish(before + count);
    if (collector_.is_limited() || plan_.first_cost != 0) return {keys_.first + before, count};
    return {keys_.first + options_.place_of(task.index, keys_.count - count + 1, before), count};
  }

  // Calls work(station) on the worker's station of this side, once no other worker is there.
  template <class Work>
  void at_station(Side& side, unsigned worker, Work work) {
    const auto number = static_cast<unsigned>(worker % side.stations.size());
    Station& station = side.stations[number];
    const std::lock_guard lock(station.mutex);
    // A failure on the CPU names the device whose values it was compared with.
    on_device_of(choice_, side.on_device ? number : worker % engines_on(Backend::kCuda), [&] {
      if (!station.ready) {
        if (!side.shared.empty())
          station.engine = side.shared[number % side.shared.size()]->make_engine();
        if (&side == &main_)
          subject_.equip(station.engine, station.checker, options_.seed + number);
        station.ready = true;
      }
      work(station);
    });
  }

  Result process(Window window, unsigned worker, Relay::Leg& link) {
    Result result{window};
    if (window.count == 0) return result;
    typename Subject::Work& work = work_[worker];
    at_station(main_, worker, [&](Station& station) {
      const Stopwatch stopwatch;
      result.checked =
          subject_.compute(station.engine.get(), station.checker, window, work, result.chunk);
      set_pace(window.count, stopwatch.seconds());
    });
    if (!cross_.shared.empty()) {
      at_station(cross_, worker, [&](Station& station) {
        subject_.cross_check(*station.engine, window, work, result.chunk);
      });
    }
    if (collector_.wants_rows()) prepare(subject_.rows_of(work), link, result);
    return result;
  }

  // Only gaps make the number of a row depend on the earlier chunks.
  void prepare(Rows& rows, Relay::Leg& link, Result& result) {
    u64 rows_before = result.window.first - keys_.first;
    if (collector_.depends_on_earlier()) {
      if (plan_.is_uneven) {
        result.waiting = std::move(rows);
        return;
      }
      rows_before = link.await(0);
      collector_.pick(rows);
      link.publish(rows_before + rows.keys.size());
    }
    collector_.prepare(rows, earlier_rows_ + rows_before, result.chunk);
  }

  // Sizes the next chunk from the last one's time. Short chunks keep progress accurate and lose
  // little at a stop, but each has a fixed cost, so kMeasured shrinks them at most 16-fold.
  void set_pace(u64 keys, double seconds) {
    constexpr double kChunkSeconds = 0.5;
    constexpr double kMostGrowth = 8;
    if (plan_.pace == ChunkPlan::Pace::kFixed) return;
    const u64 least = plan_.pace == ChunkPlan::Pace::kCautious ? 1 : divide_up(most_chunk_, 16);
    const double wanted =
        static_cast<double>(keys) * std::min(kChunkSeconds / seconds, kMostGrowth);
    next_chunk_ = std::clamp(static_cast<u64>(std::min(wanted, 0x1p63)), least, most_chunk_);
  }

  Subject& subject_;
  RowCollector& collector_;
  const BackendChoice& choice_;
  const RunOptions& options_;
  Window keys_;
  u64 earlier_rows_ = collector_.totals().count;  // of the keys before keys_
  ChunkPlan plan_{};
  Side main_;
  Side cross_;
  u64 most_chunk_ = 0;
  std::atomic<u64> next_chunk_ = 0;
  PipelineShape shape_;
  std::vector<typename Subject::Work> work_;  // one for each worker
};

}  // namespace nimbit
