#include "host/census/census.hpp"

#include <optional>

#include "host/run/chunks.hpp"
#include "host/run/errors.hpp"
#include "host/run/pipeline.hpp"
#include "host/run/stopwatch.hpp"
#include "host/verify/census_check.hpp"
#include "kernels/common/move_sets.hpp"
#include "kernels/cpu/census.hpp"
#include "kernels/cuda/backend.hpp"

namespace nimbit {
namespace {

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

Backends<CensusBackend> make_backends(Backend backend, const BackendChoice& choice,
                                      const CensusJob& job, CensusTiling tiling, unsigned threads) {
  return {backend, choice, threads, [&](unsigned workers) {
            return backend == Backend::kCuda ? cuda::make_census_backend(job, tiling, workers)
                                             : cpu::make_census_backend(job, tiling);
          }};
}

// Takes what is left of a census.
class CensusRun {
 public:
  CensusRun(const CensusJob& rest, const CensusOptions& options, const BackendChoice& choice,
            const CensusSink* sink, u64& chunk)
      : job_(rest),
        options_(options),
        choice_(choice),
        sink_(sink),
        all_rows_(sink != nullptr && !sink->records) {
    const bool cross = options.run.verify == Verify::kCross;
    const bool rows_wanted = all_rows_ || cross || options.run.verify == Verify::kFull;
    const unsigned threads = worker_count(options.run, choice, rows_wanted);
    CensusTiling tiling = options.tiling;
    if (tiling.chunk == 0) {
      tiling.chunk = std::max<u64>(divide_up(rest.ranks.count, threads), 64);
      if (rows_wanted || choice.main != Backend::kCuda)
        tiling.chunk = std::min(tiling.chunk, most_chunk(rest, choice.main, all_rows_, threads));
    }
    tiling.chunk = std::min(tiling.chunk, chunk);
    main_ = make_backends(choice.main, choice, rest, tiling, threads);
    chunk = main_ ? main_.chunk_size() : std::min(tiling.chunk, kReferenceChunk);
    // No default budget is this small, so the twin sets its marks elsewhere.
    const CensusTiling other{chunk, 5, 0, tiling.history_bytes};
    if (cross) twin_ = make_backends(choice.twin, choice, rest, other, threads);
    chunk_ = chunk = std::min(chunk, twin_.chunk_size());
    shape_ = PipelineShape::independent(divide_up(rest.ranks.count, chunk_), threads);
    workers_ = std::vector<Worker>(std::max(shape_.workers, 1U));
  }

  void run(CensusResult& result) {
    RunReport& report = result.report;
    report.backend = choice_.main;
    report.threads = static_cast<unsigned>(workers_.size());
    report.devices = std::min(choice_.devices.size(), workers_.size());
    if (twin_) report.twin = describe_twin(choice_);
    options_.run.expect_work(job_.ranks.count);
    longest_ = result.totals.period.max;
    Pipeline<Chunk> pipeline(shape_, [&](const Task& task) {
      Chunk chunk;
      on_device_of(choice_, task.worker, [&] { process(task, chunk); });
      return chunk;
    });
    for (u64 left = shape_.tasks; left > 0;) {
      Chunk chunk = pipeline.next().value();
      for (const Record& record : chunk.records) {
        if (record.cycle.period <= result.totals.period.max) continue;
        if (checks()) check_row(job_, record.rank, record.cycle);
        sink_->format(record.rank, {&record.cycle, 1}, chunk.text);
      }
      if (sink_ != nullptr && result.totals.count == 0) sink_->output.write(sink_->header);
      if (sink_ != nullptr) sink_->output.write(chunk.text.view());
      result.totals.add(chunk.totals);
      longest_ = result.totals.period.max;
      report.computed += chunk.totals.count;
      report.verified += chunk.verified;
      options_.run.count_work(chunk.totals.count);
      if (--left > 0) save_if_due(options_.journal);
    }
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

  void process(const Task& task, Chunk& chunk) {
    const u64 offset = task.index * chunk_;
    const Window window{job_.ranks.first + offset, std::min(chunk_, job_.ranks.count - offset)};
    Worker& worker = workers_[task.worker];
    if (!worker.engine) {
      worker.engine = main_ ? main_.make_engine(task.worker) : make_reference_engine(job_);
      if (options_.intercept) worker.engine = options_.intercept(std::move(worker.engine));
      worker.checker.emplace(job_, *worker.engine, options_.run.seed + task.worker);
    }
    const Stopwatch stopwatch;
    worker.engine->compute(window);
    chunk.totals = worker.engine->totals(window);
    chunk.verified = main_ ? 0 : window.count;
    if (all_rows_ || twin_) worker.engine->rows(window, worker.rows);
    if (checks()) {
      const CensusChecker::Claim claim{window, worker.rows, chunk.totals};
      chunk.verified = options_.run.verify == Verify::kFull
                           ? worker.checker->check_all(claim)
                           : worker.checker->check_sample(claim, stopwatch.seconds());
    }
    if (twin_ && !worker.twin) worker.twin = twin_.make_engine(task.worker);
    if (twin_) cross_check(window, worker, chunk.totals);
    if (all_rows_) {
      sink_->format(window.first, worker.rows, chunk.text);
    } else if (sink_ != nullptr) {
      chunk.records = find_records(*worker.engine, window, chunk.totals.period);
    }
  }

  void cross_check(Window window, Worker& worker, const CensusTotals& totals) {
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
  const BackendChoice& choice_;
  const CensusSink* sink_;
  bool all_rows_;
  Backends<CensusBackend> main_;
  Backends<CensusBackend> twin_;
  u64 chunk_;
  PipelineShape shape_;
  std::vector<Worker> workers_;
  std::atomic<u32> longest_ = 0;  // period in the chunks that have been taken
};

CensusResult census_on(const BackendChoice& choice, const CensusJob& job,
                       const CensusOptions& options, const CensusSink* sink) {
  CensusResult result;
  CensusTotals& totals = result.totals;
  const Kept kept(options.journal, "census", [&](Archive& archive) {
    archive(totals.count);
    Archive::require(totals.count < job.ranks.count);
    for (CensusTotal* total : {&totals.period, &totals.preperiod})
      archive(total->sum, total->max, total->argmax);
  });
  run_in_chunks_that_fit(options.run, [&](u64& chunk) {
    CensusJob rest = job;
    rest.ranks = {job.ranks.first + totals.count, job.ranks.count - totals.count};
    CensusRun(rest, options, choice, sink, chunk).run(result);
  });
  if (choice.main != Backend::kReference && options.run.verify != Verify::kOff)
    check_record_holders(job, totals);
  return result;
}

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
  const BackendChoice choice = choose_backend(
      options.run, device_gains(job, rows_wanted, options.run.threads),
      [&] { self_test_census(job.grundy, job.misere, Backend::kCuda); }, DeviceUse::kAll);
  return census_on(choice, job, options, sink);
}

void self_test_census(bool grundy, bool misere, Backend backend) {
  // The budget is small, so that games pass from one round to the next, and on to the host.
  CensusOptions options{{}, {0, 3, 0, 0}};
  options.run.verify = Verify::kFull;
  const auto test = [&](u64 first, u32 moves) {
    census_on({backend, backend}, {{first, 300}, moves, grundy, misere}, options, nullptr);
  };
  test(0x12'4800, 0);
  test(0x2'9124'8800, 0);
  test(1000, 2);
  test(200'000, 3);
}

}  // namespace nimbit
