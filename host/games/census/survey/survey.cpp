#include "host/games/census/survey/survey.hpp"

#include <numeric>
#include <random>

#include "host/games/census/census.hpp"
#include "host/games/census/answers.hpp"
#include "host/run/chunked_run.hpp"
#include "kernels/census/cpu/census.hpp"

namespace nimbit {
namespace {

constexpr double kSampleShare = 0.025;

class SurveyBackend {
 public:
  SurveyBackend(const Survey& survey, bool by_ranks, Backend backend, CensusTiling tiling,
                unsigned engines)
      : on_device_(backend == Backend::kCuda), by_ranks_(by_ranks), chunk_(tiling.chunk) {
    if (!survey.facts.wants_cycle()) return;
    CensusJob job =
        by_ranks ? survey.family->ranked.value() : CensusJob{.ranks = {1, chunk_}, .listed = true};
    job.grundy = survey.facts.grundy;
    job.misere = survey.facts.misere;
    cycles_ = on_device_ ? cuda::make_census_backend(job, tiling, engines)
                         : cpu::make_census_backend(job, tiling);
  }

  [[nodiscard]] u64 chunk_size() const {
    return cycles_ && by_ranks_ ? cycles_->chunk_size() : chunk_;
  }

  [[nodiscard]] std::unique_ptr<FactKernels> make_engine() const {
    return std::make_unique<FactKernels>(
        FactKernels{cycles_ ? cycles_->make_engine() : nullptr,
                    on_device_ ? cuda::make_small_table_engine() : cpu::make_small_table_engine(),
                    cycles_ ? cycles_->chunk_size() : 0});
  }

 private:
  bool on_device_;
  bool by_ranks_;
  u64 chunk_;
  std::unique_ptr<CensusBackend> cycles_;
};

class SurveySubject {
 public:
  using Shared = SurveyBackend;
  using Engine = FactKernels;
  using Rows = FactColumns;

  struct Checker {
    std::mt19937_64 random;
    double credit = 0;  // seconds that may still be spent on samples
  };

  // Its rows wait here for take(), so that no worker ever waits for a slow game before its own.
  struct Chunk : RowChunk {
    nimbit::Rows rows{};
  };

  SurveySubject(const Survey& survey, const SurveyOptions& options, const BackendChoice& choice,
                const RowSink* sink)
      : survey_(survey),
        options_(options),
        has_sink_(sink != nullptr),
        finder_(*survey.family, survey.facts, singly(options.run, choice.main)),
        collector_({survey.keys.count, survey.columns.size(), survey.tallying, options.limit}, sink,
                   options.journal, "survey") {}

  [[nodiscard]] const Summary& summary() const { return collector_.summary(); }
  [[nodiscard]] static bool wants_rows() { return true; }
  [[nodiscard]] Window rest() const {
    return {survey_.keys.first + collector_.keys_done(),
            survey_.keys.count - collector_.keys_done()};
  }

  [[nodiscard]] ChunkPlan plan(Backend main, unsigned workers) const {
    constexpr u64 kChunksAhead = 128;
    if (options_.chunk != 0) return {options_.chunk, ChunkPlan::Pace::kFixed};
    const u64 most = main == Backend::kCuda ? 1 << 16 : 1 << (finder_.goes_by_ranks() ? 13 : 10);
    return {.most_items = std::clamp<u64>(rest().count / workers / 8, 1, most),
            .pace = ChunkPlan::Pace::kCautious,
            .chunks_ahead = main == Backend::kCuda ? 2 : kChunksAhead};
  }

  [[nodiscard]] std::unique_ptr<Shared> make_shared(Backend backend, u64 chunk, unsigned engines,
                                                    bool for_cross_check) const {
    return std::make_unique<Shared>(
        survey_, finder_.goes_by_ranks(), backend,
        CensusTiling{.chunk = chunk, .first_budget = for_cross_check ? 5U : 0U}, engines);
  }

  static void equip(std::unique_ptr<Engine>& /*engine*/, std::optional<Checker>& checker,
                    u64 seed) {
    checker.emplace(Checker{std::mt19937_64(seed)});
  }

  CheckCounts compute(Engine* engine, std::optional<Checker>& checker, Window keys,
                      FactColumns& facts, Chunk& chunk) const {
    const Stopwatch stopwatch;
    ColumnAnswers answers(survey_);
    facts = answers.list_games(keys);
    finder_.find(engine, facts);
    if (options_.intercept) options_.intercept(facts);
    chunk.rows = answers.rows_of(facts);
    chunk.failure = facts.failure;
    if (!chunk.failure.empty())
      keys.count = facts.indices.empty() ? 0 : facts.indices.back() + 2 - keys.first;
    return check(checker.value(), engine != nullptr, keys, stopwatch.seconds(), facts, chunk.rows);
  }

  void cross_check(Engine& cross, Window /*keys*/, const FactColumns& facts,
                   const Chunk& /*chunk*/) const {
    FactColumns again = facts;
    finder_.find(&cross, again);
    for (std::size_t fact = 0; fact < kFactNames.size(); ++fact) {
      const std::vector<u64>& column = facts.columns[fact];
      const auto [one, other] = std::ranges::mismatch(column, again.columns[fact]);
      if (one == column.end()) continue;
      throw Mismatch(fmt::format(
          "{} of the game {} is {}, but not in the cross-check", kFactNames.at(fact),
          survey_.family->name(facts.indices[static_cast<std::size_t>(one - column.begin())]),
          *one));
    }
  }

  void format(Window /*keys*/, const FactColumns& /*facts*/, Relay::Leg& /*leg*/,
              Chunk& chunk) const {
    nimbit::Rows& rows = chunk.rows;
    if (has_sink_) return collector_.picks() ? void() : label(rows);
    RowTotals totals{rows.keys.size(), std::vector<StatTotal>(rows.columns.size())};
    for (std::size_t row = 0; row < rows.keys.size(); ++row) {
      for (std::size_t s = 0; s < rows.columns.size(); ++s)
        totals.stats[s] = totals.stats[s] + StatTotal::of(rows.keys[row], rows.columns[s][row]);
      if (survey_.tallying.tallies) totals.tally.add(rows.columns[0][row]);
    }
    chunk.summary = Summary(rows.columns.size());
    chunk.summary.add(totals);
    if (!collector_.wants_rows()) rows = {};
  }

  bool take(Window keys, Chunk& chunk) {
    collector_.pick(chunk.rows);
    if (collector_.picks()) label(chunk.rows);
    collector_.format(chunk.rows, summary().count, chunk);
    return collector_.take(keys.count, chunk);
  }

 private:
  // Each game that is solved singly gets one thread of the CPU.
  static RunOptions singly(const RunOptions& run, Backend main) {
    return {.backend = main == Backend::kReference ? main : Backend::kCpu,
            .verify = run.verify,
            .seed = run.seed,
            .stop = run.stop};
  }

  void label(nimbit::Rows& rows) const {
    for (const u64 key : rows.keys) rows.labels.push_back(survey_.family->name(key - 1));
  }

  // A sample has the job's first and last games, and random ones within a share of the time.
  CheckCounts check(Checker& checker, bool by_kernels, Window keys, double seconds,
                    const FactColumns& facts, const nimbit::Rows& rows) const {
    const Verify verify = by_kernels ? options_.run.verify : Verify::kFull;
    if (verify == Verify::kOff || keys.count == 0) return {};
    checker.credit += kSampleShare * seconds;
    const u64 start = keys.first == survey_.keys.first     ? 0
                      : keys.last() == survey_.keys.last() ? keys.count - 1
                                                           : checker.random() % keys.count;
    // A stride that is prime to the count reaches every game once.
    u64 stride = 1 + checker.random() % keys.count;
    while (std::gcd(stride, keys.count) != 1) ++stride;
    const bool at_an_end = keys.first == survey_.keys.first || keys.last() == survey_.keys.last();
    CheckCounts counts;
    for (u64 checked = 0; checked < keys.count && (verify == Verify::kFull || checker.credit > 0 ||
                                                   (at_an_end && checked == 0));
         ++checked) {
      const Stopwatch stopwatch;
      const u64 key = keys.first + (start + checked * stride) % keys.count;
      const auto row = check_answer(survey_, facts, rows, key);
      const bool confirmed = (!row || !by_kernels || finder_.check(facts, *row)) &&
                             !std::ranges::binary_search(facts.checked_in_part, key - 1);
      ++(confirmed ? counts.values : counts.stretches);
      checker.credit -= stopwatch.seconds();
    }
    return counts;
  }

  const Survey& survey_;
  const SurveyOptions& options_;
  bool has_sink_;
  FactFinder finder_;
  RowCollector collector_;
};

RowResult survey_on(const BackendChoice& choice, const Survey& survey, const SurveyOptions& options,
                    const RowSink* sink) {
  SurveySubject subject(survey, options, choice, sink);
  Report report = ChunkedRun<SurveySubject>::run(subject, choice, options.run, options.journal);
  return {subject.summary(), std::move(report)};
}

// Estimates the seconds by timing pieces from the middle of the family.
double estimate(const BackendChoice& choice, Survey survey, unsigned threads) {
  const Window whole = survey.keys;
  const auto run_piece = [&](u64 count) {
    survey.keys = {whole.first + whole.count / 2, count};
    try {
      survey_on(choice, survey, {{.threads = threads, .verify = Verify::kOff}}, nullptr);
    } catch (const Refusal&) {
      return;  // the survey reports it if it gets there
    }
  };
  return seconds_for_each(2, divide_up(whole.count, 2), run_piece) *
         static_cast<double>(whole.count);
}

}  // namespace

RowResult run_survey(const Survey& survey, const SurveyOptions& options, const RowSink* sink) {
  const FactJob& facts = survey.facts;
  // Rough seconds for a game on one core. The host takes about a microsecond to list one.
  double each = facts.wants_cycle() ? (survey.family->ranked ? 1e-8 : 1e-5) : 0;
  if (facts.wants_table() || facts.wants_star()) each += facts.wants_star() ? 1e-3 : 2e-5;
  const unsigned threads = options.run.threads;
  const DeviceOffer offer{
      .may_gain = each * static_cast<double>(survey.keys.count) / threads > 1,
      .self_test =
          [&] {
            if (facts.wants_cycle()) self_test_census(facts.grundy, facts.misere, Backend::kCuda);
            self_test_survey(Backend::kCuda);
          },
      .estimate = [&](const BackendChoice& on) { return estimate(on, survey, threads); },
      .use = DeviceUse::kAll};
  return survey_on(choose_backend(options.run, offer), survey, options, sink);
}

void self_test_survey(Backend backend) {
  const auto test = [&](const char* game, const char* statistics, FactJob facts) {
    const Survey survey(
        games_with_parameters(game, "a=1..4", [](std::string_view) { return false; }),
        std::move(facts), statistics, {});
    survey_on({backend, backend}, survey, {.run = {.verify = Verify::kFull}, .chunk = 4}, nullptr);
  };
  for (const bool other : {false, true}) {
    test("a+1,20a,20a+3", "period,preperiod", {.wanted = {}, .grundy = other, .misere = !other});
    test("(a,1) (0,3) (1,60+a)", "p_positions,grundy_sum,star_steps,star_moves",
         {.wanted = {}, .misere = other, .size = "5x70"});
  }
}

}  // namespace nimbit
