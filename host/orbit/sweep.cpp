#include "host/orbit/sweep.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "host/run/backend.hpp"
#include "host/run/errors.hpp"
#include "host/run/pipeline.hpp"
#include "host/run/relay.hpp"
#include "host/run/stopwatch.hpp"
#include "host/verify/sweep_check.hpp"
#include "kernels/cpu/sweep.hpp"
#include "kernels/cuda/backend.hpp"

namespace nimbit {
namespace {

// Enough streams to keep a device busy while some wait for the host.
constexpr unsigned kDeviceSummaryWorkers = 4;
constexpr unsigned kDeviceWorkers = 16;

// What all workers may hold of rows and their text.
constexpr u64 kChunkMemory = u64{400} << 20;

// Rough figures for one core. Waking a device and testing it takes about half a second.
bool device_gains(const SweepJob& job, bool rows_wanted, unsigned threads) {
  const auto last = static_cast<double>(job.window.last());
  double each = job.full_only ? 3e-9 : 2e-8;
  each *= std::max(1.0, std::pow(last / 1e9, 0.35));
  if (job.needs_sums() && !job.full_only) each += last * 5e-12;
  const double writing = rows_wanted && !job.full_only ? 2e-8 : 0;
  return (each - writing) * static_cast<double>(job.window.count) / threads > 1;
}

u64 most_chunk(const SweepJob& job, bool rows_wanted, unsigned workers) {
  u64 bytes = 48;
  for (const Stat stat : job.stats) bytes += (stat.wide() ? 2 : 1) * (rows_wanted ? 80 : 8);
  if (job.full_only) bytes /= 12;
  return std::max<u64>(kChunkMemory / workers / bytes, 1 << 12);
}

std::unique_ptr<SweepBackend> make_backend(Backend backend, const SweepJob& job, SweepTiling tiling,
                                           unsigned workers) {
  if (backend == Backend::kCuda) return cuda::make_sweep_backend(job, tiling, workers);
  if (backend == Backend::kCpu) return cpu::make_sweep_backend(job, tiling);
  return nullptr;
}

// Edges fall elsewhere than in any default tiling.
SweepTiling twin_tiling(const SweepJob& job, u64 chunk) {
  return {chunk, job.full_only ? 100'003U : 5003U, 0, 1531};
}

void keep_picked(Rows& rows, RowFilter& filter) {
  Column& column = rows.columns.at(0);
  std::size_t kept = 0;
  for (std::size_t row = 0; row < rows.m.size(); ++row) {
    if (!filter.keeps(column[row])) continue;
    rows.m[kept] = rows.m[row];
    column.low[kept] = column.low[row];
    if (!column.high.empty()) column.high[kept] = column.high[row];
    ++kept;
  }
  rows.m.resize(kept);
}

class SweepRun {
 public:
  SweepRun(const SweepJob& job, const SweepOptions& options, BackendChoice choice,
           const RowSink* sink)
      : job_(job), options_(options), choice_(choice), sink_(sink) {
    const bool cross = options.run.verify == Verify::kCross;
    const bool rows_wanted = sink != nullptr || cross || options.run.verify == Verify::kFull;
    unsigned threads = options.run.threads;
    if (choice.main == Backend::kCuda || (cross && choice.twin == Backend::kCuda)) {
      threads = std::min(threads, rows_wanted ? kDeviceWorkers : kDeviceSummaryWorkers);
    }
    SweepTiling tiling = options.tiling;
    if (tiling.chunk == 0 && (rows_wanted || choice.main != Backend::kCuda)) {
      tiling.chunk = std::min(most_chunk(job, rows_wanted, threads * (cross ? 2 : 1)),
                              std::max<u64>(divide_up(job.window.count, threads), 64));
    }
    main_ = make_backend(choice.main, job, tiling, threads);
    chunk_ = main_ ? main_->chunk_size() : std::min<u64>(tiling.chunk, 1024);
    if (cross) {
      twin_ = make_backend(choice.twin, job, twin_tiling(job, chunk_), threads);
      chunk_ = std::min(chunk_, twin_->chunk_size());
    }
    shape_ = PipelineShape::independent(divide_up(job.window.count, chunk_), threads);
    workers_ = std::vector<Worker>(std::max(shape_.workers, 1U));
  }

  SweepResult run() {
    SweepResult result{Summary(job_.stats.size()), {}};
    RunReport& report = result.report;
    report.backend = choice_.main;
    report.threads = static_cast<unsigned>(workers_.size());
    if (twin_) report.twin = describe_twin(choice_);
    options_.run.expect_work(job_.window.count);
    if (sink_ != nullptr && sink_->output != nullptr) sink_->output->write(sink_->header);
    Relay relay(shape_.window);
    Pipeline<Chunk> pipeline(shape_, [&](const Task& task) { return process(task, relay); });
    while (const auto chunk = pipeline.next()) {
      if (sink_ == nullptr) {
        result.summary.add(chunk->summary);
      } else {
        if (sink_->output != nullptr) sink_->output->write(chunk->text.view());
        result.summary.count += chunk->summary.count;
      }
      report.computed += chunk->values;
      report.verified += chunk->checked.values;
      report.stretches += chunk->checked.stretches;
      options_.run.count_work(chunk->values);
      if (sink_ != nullptr && result.summary.count == sink_->most_rows) break;
    }
    return result;
  }

 private:
  struct Worker {
    std::unique_ptr<SweepEngine> engine;
    std::unique_ptr<SweepEngine> twin;
    std::optional<SweepChecker> checker;
    Rows rows;
    Rows twin_rows;
  };

  struct Chunk {
    u64 values;
    Summary summary;
    SweepChecker::Counts checked{};
    Text text{};
  };

  Chunk process(const Task& task, Relay& relay) {
    Relay::Leg leg(relay, task.index);
    const u64 offset = task.index * chunk_;
    const Window window{job_.window.first + offset, std::min(chunk_, job_.window.count - offset)};
    Worker& worker = workers_[task.worker];
    Chunk chunk{window.count, Summary(job_.stats.size())};
    if (main_) {
      compute(window, worker, options_.run.seed + task.worker, chunk);
    } else {
      reference_rows(job_, window, worker.rows);
      if (sink_ == nullptr) chunk.summary.add(worker.rows, 0, worker.rows.m.size());
      chunk.checked.values = window.count;
    }
    if (twin_) cross_check(window, worker, chunk);
    if (sink_ != nullptr) format(worker.rows, offset, leg, chunk);
    return chunk;
  }

  void compute(Window window, Worker& worker, u64 seed, Chunk& chunk) {
    if (!worker.engine) {
      worker.engine = main_->make_engine();
      if (options_.intercept) worker.engine = options_.intercept(std::move(worker.engine));
      worker.checker.emplace(job_, *worker.engine, seed);
    }
    const Stopwatch stopwatch;
    worker.engine->compute(window);
    if (sink_ != nullptr || twin_) worker.engine->rows(window, worker.rows);
    if (sink_ == nullptr) chunk.summary.add(worker.engine->totals(window));
    const Rows* written = sink_ != nullptr ? &worker.rows : nullptr;
    if (options_.run.verify == Verify::kFull) {
      chunk.checked = worker.checker->check_all(window, written, chunk.summary);
    } else if (options_.run.verify != Verify::kOff) {
      chunk.checked = worker.checker->check_sample(window, written, stopwatch.seconds());
    }
  }

  void cross_check(Window window, Worker& worker, const Chunk& chunk) {
    if (!worker.twin) worker.twin = twin_->make_engine();
    worker.twin->compute(window);
    worker.twin->rows(window, worker.twin_rows);
    compare_rows(job_, window, {worker.rows, name_of(choice_.main)},
                 {worker.twin_rows, describe_twin(choice_).c_str()});
    if (sink_ != nullptr) return;
    Summary totals(job_.stats.size());
    totals.add(worker.twin->totals(window));
    compare_totals(job_, window, chunk.summary, totals);
  }

  void format(Rows& rows, u64 rows_before, Relay::Leg& leg, Chunk& chunk) const {
    if (sink_->keep) std::erase_if(rows.m, std::not_fn(sink_->keep));
    // Only a filter makes a row's number depend on earlier chunks.
    if (job_.full_only || sink_->filter != nullptr) {
      rows_before = leg.await(0);
      if (sink_->filter != nullptr) keep_picked(rows, *sink_->filter);
      leg.publish(rows_before + rows.m.size());
    }
    rows.m.resize(std::min<u64>(rows.m.size(), minus_or_zero(sink_->most_rows, rows_before)));
    chunk.summary.count = rows.m.size();
    sink_->format(rows, rows_before, chunk.text);
  }

  const SweepJob& job_;
  const SweepOptions& options_;
  BackendChoice choice_;
  const RowSink* sink_;
  std::unique_ptr<SweepBackend> main_;  // null for the reference
  std::unique_ptr<SweepBackend> twin_;
  u64 chunk_;
  PipelineShape shape_;
  std::vector<Worker> workers_;
};

SweepResult run_sweep(const SweepJob& job, const SweepOptions& options, const RowSink* sink) {
  check_limits(job);
  const BackendChoice choice =
      choose_backend(options.run, device_gains(job, sink != nullptr, options.run.threads),
                     [&] { self_test_sweep(job, Backend::kCuda); });
  return SweepRun(job, options, choice, sink).run();
}

}  // namespace

void check_limits(const SweepJob& job) {
  if (job.window.first == 0 || job.window.count == 0 || job.window.first > kLargestM ||
      job.window.count - 1 > kLargestM - job.window.first) {
    throw Refusal("m runs from 1 to 2^63; choose a range inside that");
  }
  if (job.needs_sums() && job.window.last() > kLargestWalkedM) {
    throw Refusal(fmt::format("sum and go walk each orbit, and stop at m = 2^40; {} is too large",
                              job.window.last()));
  }
}

SweepResult summarise_sweep(const SweepJob& job, const SweepOptions& options) {
  return run_sweep(job, options, nullptr);
}

SweepResult stream_sweep(const SweepJob& job, const SweepOptions& options, const RowSink& sink) {
  return run_sweep(job, options, &sink);
}

void self_test_sweep(const SweepJob& job, Backend backend) {
  SweepOptions options;
  options.run.verify = Verify::kFull;
  const auto test = [&](Window window, const std::vector<Stat>& stats) {
    const SweepJob small{window, stats, job.full_only};
    SweepRun(small, options, {backend, backend}, nullptr).run();
  };
  test({1, 1500}, job.stats);
  if (modulus_of(job.window.last()) <= kMaxU32) return;
  const auto unwalked = job.needs_sums() ? std::vector<Stat>{{StatKind::kCoaches, 0}} : job.stats;
  test({(u64{1} << 31) - 100, 300}, unwalked);
  test({(u64{1} << 45) + 1, 300}, unwalked);
  // Few orbits this far out are short. This one's N = 2^33 + 2^22 + 2^11 + 1 divides 2^44 - 1.
  if (job.needs_sums()) test({(u64{1} << 32) + (1 << 21) + (1 << 10) + 1, 1}, job.stats);
}

}  // namespace nimbit
