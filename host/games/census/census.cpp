#include "host/games/census/census.hpp"

#include "host/games/census/verify.hpp"
#include "host/run/chunked_run.hpp"
#include "kernels/census/cpu/census.hpp"
#include "kernels/census/move_sets.hpp"

namespace nimbit {
namespace {

// The bytes that the rows and text of all workers may take together.
constexpr u64 kChunkMemory = u64{200} << 20;

// Whether some game's largest move is too long for its state to fit a word. Costs then vary widely.
bool is_wide(const CensusJob& job) {
  return MoveSets(job.moves, job.ranks.last()).ranking().largest > kLargestInWord<u64>;
}

// The costs are rough seconds for a game on one core. A device takes about 0.5 s to start and test.
bool device_gains(const CensusJob& job, bool rows_wanted, unsigned threads) {
  double each = job.grundy ? 4e-7 : 1e-8;
  if (is_wide(job)) each = 2e-6;
  const double writing = rows_wanted ? 2e-8 : 0;
  return (each - writing) * static_cast<double>(job.ranks.count) / threads > 1;
}

u64 most_chunk(const CensusJob& job, Backend backend, bool as_text, unsigned workers) {
  // A device needs large chunks. A core does best with text that stays in its cache.
  if (as_text && backend != Backend::kCuda) return 1 << 12;
  const u64 text = job.moves != 0 ? 6 * job.moves + 24 : 160;
  return std::max<u64>(kChunkMemory / workers / (32 + (as_text ? 2 * text : 0)), 1 << 10);
}

class CensusSubject {
  struct Record {
    u64 rank;
    Cycle cycle;
  };

 public:
  using Shared = CensusBackend;
  using Engine = CensusEngine;
  using Checker = CensusChecker;

  struct Rows {
    std::vector<Cycle> main;
    std::vector<Cycle> cross;
  };

  struct Chunk {
    CensusTotals totals;
    Text text{};
    std::vector<Record> records{};  // within the chunk
  };

  CensusSubject(const CensusJob& job, const CensusOptions& options, const BackendChoice& choice,
                const CensusSink* sink)
      : job_(job),
        whole_(job.ranks),
        options_(options),
        choice_(choice),
        sink_(sink),
        kept_(options.journal, "census", [this](Archive& archive) {
          archive(totals_.count);
          Archive::require(totals_.count < whole_.count);
          for (CensusTotal* total : {&totals_.period, &totals_.preperiod})
            archive(total->sum, total->max, total->argmax);
        }) {}

  [[nodiscard]] const CensusTotals& totals() const { return totals_; }
  [[nodiscard]] bool wants_rows() const {
    return writes_all() || options_.run.verify >= Verify::kCross;
  }

  [[nodiscard]] Window rest() const {
    return {whole_.first + totals_.count, whole_.count - totals_.count};
  }

  [[nodiscard]] bool checks() const {
    return choice_.main != Backend::kReference && options_.run.verify != Verify::kOff;
  }

  ChunkPlan plan(Backend main, unsigned workers) {
    job_.ranks = rest();
    longest_ = totals_.period.max;
    if (options_.tiling.chunk != 0) return {options_.tiling.chunk, ChunkPlan::Pace::kFixed};
    u64 most = std::max<u64>(divide_up(job_.ranks.count, workers), 64);
    if (wants_rows() || main != Backend::kCuda)
      most = std::min(most, most_chunk(job_, main, writes_all(), workers));
    const bool cautious = is_wide(job_) && main != Backend::kCuda;
    return {most, cautious ? ChunkPlan::Pace::kCautious : ChunkPlan::Pace::kMeasured};
  }

  [[nodiscard]] std::unique_ptr<Shared> make_shared(Backend backend, u64 chunk, unsigned engines,
                                                    bool for_cross_check) const {
    // With a budget below any default, the cross-check moves games to later rounds at other points.
    CensusTiling tiling =
        for_cross_check
            ? CensusTiling{.first_budget = 5, .history_bytes = options_.tiling.history_bytes}
            : options_.tiling;
    tiling.chunk = chunk;
    return backend == Backend::kCuda ? cuda::make_census_backend(job_, tiling, engines)
                                     : cpu::make_census_backend(job_, tiling);
  }

  void equip(std::unique_ptr<Engine>& engine, std::optional<Checker>& checker, u64 seed) const {
    if (!engine) engine = make_reference_engine(job_);
    if (options_.intercept) engine = options_.intercept(std::move(engine));
    checker.emplace(job_, *engine, seed);
  }

  CheckCounts compute(Engine* engine, std::optional<Checker>& checker, Window window, Rows& rows,
                      Chunk& chunk) const {
    const Stopwatch stopwatch;
    engine->compute(window);
    chunk.totals = engine->totals(window);
    if (writes_all() || options_.run.verify == Verify::kCross) engine->rows(window, rows.main);
    u64 verified = choice_.main == Backend::kReference ? window.count : 0;
    if (checks()) {
      const CensusChecker::Claim claim{window, rows.main, chunk.totals};
      verified = options_.run.verify == Verify::kFull
                     ? checker.value().check_all(claim)
                     : checker.value().check_sample(claim, stopwatch.seconds());
    }
    if (sink_ != nullptr && sink_->records)
      chunk.records = find_records(*engine, window, chunk.totals.period);
    return {verified};
  }

  void cross_check(Engine& cross, Window window, Rows& rows, const Chunk& chunk) const {
    cross.compute(window);
    cross.rows(window, rows.cross);
    compare_rows(job_, window, {rows.main, name_of(choice_.main)},
                 {rows.cross, describe_cross_check(choice_)});
    compare_totals(job_, window, chunk.totals, cross.totals(window));
  }

  void format(Window window, const Rows& rows, Relay::Leg& /*leg*/, Chunk& chunk) const {
    if (writes_all()) sink_->format(window.first, rows.main, chunk.text);
  }

  bool take(Window /*window*/, Chunk& chunk) {
    for (const Record& record : chunk.records) {
      if (record.cycle.period <= totals_.period.max) continue;
      if (checks()) check_row(job_, record.rank, record.cycle);
      sink_->format(record.rank, {&record.cycle, 1}, chunk.text);
    }
    if (sink_ != nullptr && totals_.count == 0) sink_->output.write(sink_->header);
    if (sink_ != nullptr) sink_->output.write(chunk.text.view());
    totals_.add(chunk.totals);
    longest_ = totals_.period.max;
    return true;
  }

 private:
  [[nodiscard]] bool writes_all() const { return sink_ != nullptr && !sink_->records; }

  // Finds the chunk's record periods from the last to the first. Each is the maximum of the rows
  // before the next, so the engine's totals find them, and only those rows have to be fetched.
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

  CensusJob job_;  // with the ranks of the current attempt
  Window whole_;
  const CensusOptions& options_;
  const BackendChoice& choice_;
  const CensusSink* sink_;
  CensusTotals totals_;
  std::atomic<u32> longest_ = 0;  // the longest period in the chunks taken so far
  SavedState kept_;
};

CensusResult census_on(const BackendChoice& choice, const CensusJob& job,
                       const CensusOptions& options, const CensusSink* sink) {
  CensusSubject subject(job, options, choice, sink);
  Report report = ChunkedRun<CensusSubject>::run(subject, choice, options.run, options.journal);
  if (subject.checks()) check_record_holders(job, subject.totals());
  return {subject.totals(), std::move(report)};
}

// Estimates the census's seconds by timing pieces from the middle of its ranks.
double estimate_census(const BackendChoice& choice, CensusJob job, unsigned threads,
                       const CensusSink* sink) {
  const Window whole = job.ranks;
  Consumer nowhere([](std::string_view) {});
  const CensusSink formatter{sink != nullptr ? sink->format : nullptr, nowhere};
  const double each =
      seconds_for_each(is_wide(job) ? 2 : 64, divide_up(whole.count, 2), [&](u64 count) {
        job.ranks = {whole.first + whole.count / 2, count};
        census_on(choice, job, {{.threads = threads, .verify = Verify::kOff}},
                  sink != nullptr ? &formatter : nullptr);
      });
  return each * static_cast<double>(whole.count);
}

}  // namespace

CensusJob plan_census(Range largest, u64 moves, bool grundy, bool misere) {
  if (largest.first == 0 || largest.first > largest.last || largest.last > kLargestCensusMove) {
    throw Refusal("a census's largest move runs from 1 to 65536", "choose a range inside that");
  }
  if (moves > kMostCensusMoves)
    throw Refusal("a census's sets have at most 64 moves", "take fewer");
  if (moves > largest.last) {
    throw Refusal(
        fmt::format("no set of {} moves has its largest at or below {}", moves, largest.last),
        "raise `largest`");
  }
  const auto size = static_cast<u32>(moves);
  const u64 first = MoveSets::rank_past(size, static_cast<u32>(largest.first - 1));
  const u64 end = MoveSets::rank_past(size, static_cast<u32>(largest.last));
  if (end > u64{1} << 63) {
    throw Refusal(fmt::format("more than 2^63 sets have no move above {}", largest.last),
                  "lower `largest`, or keep few `moves`");
  }
  return {{first, end - first}, size, grundy, misere};
}

CensusResult run_census(const CensusJob& job, const CensusOptions& options,
                        const CensusSink* sink) {
  const bool rows_wanted = sink != nullptr && !sink->records;
  const unsigned threads = options.run.threads;
  const BackendChoice choice = choose_backend(
      options.run, {.may_gain = device_gains(job, rows_wanted, threads),
                    .self_test = [&] { self_test_census(job.grundy, job.misere, Backend::kCuda); },
                    .estimate =
                        [&](const BackendChoice& on) {
                          return estimate_census(on, job, threads, rows_wanted ? sink : nullptr);
                        },
                    .use = DeviceUse::kAll});
  return census_on(choice, job, options, sink);
}

void self_test_census(bool grundy, bool misere, Backend backend) {
  // The budget is small, so that games pass from one round to the next, and on to the host.
  const CensusOptions options{.run = {.verify = Verify::kFull}, .tiling = {.first_budget = 3}};
  const auto test = [&](u64 first, u32 moves) {
    census_on({backend, backend}, {{first, 300}, moves, grundy, misere}, options, nullptr);
  };
  test(0x12'4800, 0);
  test(0x2'9124'8800, 0);
  test(1000, 2);
  test(200'000, 3);
}

}  // namespace nimbit
