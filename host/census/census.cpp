#include "host/census/census.hpp"

#include <optional>

#include "host/run/backend.hpp"
#include "host/run/errors.hpp"
#include "host/run/pipeline.hpp"
#include "host/run/stopwatch.hpp"
#include "host/verify/census_check.hpp"
#include "kernels/common/move_sets.hpp"
#include "kernels/cpu/census.hpp"
#include "kernels/cuda/backend.hpp"

namespace nimbit {
namespace {

// Enough streams to keep a device busy while some wait for the host.
constexpr unsigned kDeviceSummaryWorkers = 4;
constexpr unsigned kDeviceWorkers = 16;

// What all workers may hold of rows and their text.
constexpr u64 kChunkMemory = u64{200} << 20;
constexpr u64 kReferenceChunk = 1024;

// Rough figures for one core. Waking a device and testing it takes about half a second.
bool device_gains(const CensusJob& job, bool rows_wanted, unsigned threads) {
  const bool wide = MoveSets(job.moves, job.ranks.last()).ranking().largest > kLargestInWord<u64>;
  double each = job.grundy ? 4e-7 : 1e-8;
  if (wide) each = 2e-6;
  const double writing = rows_wanted ? 2e-8 : 0;
  return (each - writing) * static_cast<double>(job.ranks.count) / threads > 1;
}

u64 most_chunk(const CensusJob& job, Backend backend, bool as_text, unsigned workers) {
  // A device needs large chunks. A core does best with text that stays in its cache.
  if (as_text && backend != Backend::kCuda) return 1 << 12;
  const u64 text = job.moves != 0 ? 6 * job.moves + 24 : 160;
  return std::max<u64>(kChunkMemory / workers / (32 + (as_text ? 2 * text : 0)), 1 << 10);
}

std::unique_ptr<CensusBackend> make_backend(Backend backend, const CensusJob& job,
                                            CensusTiling tiling, unsigned workers) {
  if (backend == Backend::kCuda) return cuda::make_census_backend(job, tiling, workers);
  if (backend == Backend::kCpu) return cpu::make_census_backend(job, tiling);
  return nullptr;
}

class CensusRun {
 public:
  CensusRun(const CensusJob& job, const CensusOptions& options, BackendChoice choice,
            const CensusSink* sink)
      : job_(job),
        options_(options),
        choice_(choice),
        sink_(sink),
        all_rows_(sink != nullptr && !sink->records) {
    const bool cross = options.run.verify == Verify::kCross;
    const bool rows_wanted = all_rows_ || cross || options.run.verify == Verify::kFull;
    unsigned threads = options.run.threads;
    if (choice.main == Backend::kCuda || (cross && choice.twin == Backend::kCuda)) {
      threads = std::min(threads, rows_wanted ? kDeviceWorkers : kDeviceSummaryWorkers);
    }
    CensusTiling tiling = options.tiling;
    if (tiling.chunk == 0 && (rows_wanted || choice.main != Backend::kCuda)) {
      tiling.chunk = std::min(most_chunk(job, choice.main, all_rows_, threads),
                              std::max<u64>(divide_up(job.ranks.count, threads), 64));
    }
    main_ = make_backend(choice.main, job, tiling, threads);
    chunk_ = main_ ? main_->chunk_size() : std::min(tiling.chunk, kReferenceChunk);
    if (cross) {
      // No default budget is this small, so the twin sets its marks elsewhere.
      twin_ = make_backend(choice.twin, job, {chunk_, 5, 0, tiling.history_bytes}, threads);
      chunk_ = std::min(chunk_, twin_->chunk_size());
    }
    shape_ = PipelineShape::independent(divide_up(job.ranks.count, chunk_), threads);
    workers_ = std::vector<Worker>(std::max(shape_.workers, 1U));
  }

  CensusResult run() {
    CensusResult result;
    RunReport& report = result.report;
    report.backend = choice_.main;
    report.threads = static_cast<unsigned>(workers_.size());
    if (twin_) report.twin = describe_twin(choice_);
    options_.run.expect_work(job_.ranks.count);
    if (sink_ != nullptr) sink_->output.write(sink_->header);
    Pipeline<Chunk> pipeline(shape_, [&](const Task& task) { return process(task); });
    while (auto chunk = pipeline.next()) {
      for (const Record& record : chunk->records) {
        if (record.cycle.period <= result.totals.period.max) continue;
        if (checks()) check_row(job_, record.rank, record.cycle);
        sink_->format(record.rank, {&record.cycle, 1}, chunk->text);
      }
      if (sink_ != nullptr) sink_->output.write(chunk->text.view());
      result.totals.add(chunk->totals);
      longest_ = result.totals.period.max;
      report.computed += chunk->totals.count;
      report.verified += chunk->verified;
      options_.run.count_work(chunk->totals.count);
    }
    if (checks()) check_record_holders(job_, result.totals);
    return result;
  }

 private:
  struct Worker {
    std::unique_ptr<CensusEngine> engine;
    std::unique_ptr<CensusEngine> twin;
    std::optional<CensusChecker> checker;
    std::vector<Cycle> rows;
    std::vector<Cycle> twin_rows;
  };

  struct Record {
    u64 rank;
    Cycle cycle;
  };

  struct Chunk {
    CensusTotals totals;
    u64 verified = 0;
    Text text{};
    std::vector<Record> records{};  // within the chunk
  };

  [[nodiscard]] bool checks() const { return main_ && options_.run.verify != Verify::kOff; }

  Chunk process(const Task& task) {
    const u64 offset = task.index * chunk_;
    const Window window{job_.ranks.first + offset, std::min(chunk_, job_.ranks.count - offset)};
    Worker& worker = workers_[task.worker];
    if (!worker.engine) {
      worker.engine = main_ ? main_->make_engine() : make_reference_engine(job_);
      if (options_.intercept) worker.engine = options_.intercept(std::move(worker.engine));
      worker.checker.emplace(job_, *worker.engine, options_.run.seed + task.worker);
    }
    const Stopwatch stopwatch;
    worker.engine->compute(window);
    Chunk chunk{worker.engine->totals(window), main_ ? 0 : window.count};
    if (all_rows_ || twin_) worker.engine->rows(window, worker.rows);
    if (checks()) {
      const CensusChecker::Claim claim{window, worker.rows, chunk.totals};
      chunk.verified = options_.run.verify == Verify::kFull
                           ? worker.checker->check_all(claim)
                           : worker.checker->check_sample(claim, stopwatch.seconds());
    }
    if (twin_) cross_check(window, worker, chunk.totals);
    if (all_rows_) {
      sink_->format(window.first, worker.rows, chunk.text);
    } else if (sink_ != nullptr) {
      chunk.records = find_records(*worker.engine, window, chunk.totals.period);
    }
    return chunk;
  }

  void cross_check(Window window, Worker& worker, const CensusTotals& totals) {
    if (!worker.twin) worker.twin = twin_->make_engine();
    worker.twin->compute(window);
    worker.twin->rows(window, worker.twin_rows);
    compare_rows(job_, window, {worker.rows, name_of(choice_.main)},
                 {worker.twin_rows, describe_twin(choice_)});
    compare_totals(job_, window, totals, worker.twin->totals(window));
  }

  // Each record is the maximum of what comes before the next, so the rows can stay where they are.
  std::vector<Record> find_records(CensusEngine& engine, Window window, CensusTotal best) const {
    std::vector<Record> records;
    std::vector<Cycle> row;
    while (best.max > longest_) {
      const u64 before = best.argmax - window.first;
      if (before >= window.count) throw Mismatch("a longest period lies outside its chunk");
      engine.rows({best.argmax, 1}, row);
      records.push_back({best.argmax, row.front()});
      if (before == 0) break;
      window.count = before;
      best = engine.totals(window).period;
    }
    std::ranges::reverse(records);
    return records;
  }

  const CensusJob& job_;
  const CensusOptions& options_;
  BackendChoice choice_;
  const CensusSink* sink_;
  bool all_rows_;
  std::unique_ptr<CensusBackend> main_;  // null for the reference
  std::unique_ptr<CensusBackend> twin_;
  u64 chunk_;
  PipelineShape shape_;
  std::vector<Worker> workers_;
  std::atomic<u32> longest_ = 0;  // period in the chunks that have been taken
};

}  // namespace

CensusJob plan_census(Range largest, u64 moves, bool grundy, bool misere) {
  if (largest.first == 0 || largest.first > largest.last || largest.last > kLargestCensusMove) {
    throw Refusal("a census's largest move runs from 1 to 65536; choose a range inside that");
  }
  if (moves > kMostCensusMoves) throw Refusal("a census's sets have at most 64 moves; take fewer");
  if (moves > largest.last) {
    throw Refusal(fmt::format("no set of {} moves has its largest at or below {}; raise --largest",
                              moves, largest.last));
  }
  const auto size = static_cast<u32>(moves);
  const u64 first = MoveSets::rank_past(size, static_cast<u32>(largest.first - 1));
  const u64 end = MoveSets::rank_past(size, static_cast<u32>(largest.last));
  if (end > u64{1} << 63) {
    throw Refusal(fmt::format(
        "more than 2^63 sets have no move above {}; lower --largest, or keep few --moves",
        largest.last));
  }
  return {{first, end - first}, size, grundy, misere};
}

CensusResult run_census(const CensusJob& job, const CensusOptions& options,
                        const CensusSink* sink) {
  const bool rows_wanted = sink != nullptr && !sink->records;
  const BackendChoice choice =
      choose_backend(options.run, device_gains(job, rows_wanted, options.run.threads),
                     [&] { self_test_census(job.grundy, job.misere, Backend::kCuda); });
  return CensusRun(job, options, choice, sink).run();
}

void self_test_census(bool grundy, bool misere, Backend backend) {
  // The budget is small, so that games pass from one round to the next, and on to the host.
  CensusOptions options{{}, {0, 3, 0, 0}};
  options.run.verify = Verify::kFull;
  const auto test = [&](u64 first, u32 moves) {
    const CensusJob job{{first, 300}, moves, grundy, misere};
    CensusRun(job, options, {backend, backend}, nullptr).run();
  };
  test(0x12'4800, 0);
  test(0x2'9124'8800, 0);
  test(1000, 2);
  test(200'000, 3);
}

}  // namespace nimbit
