#include "host/games/census/census.hpp"

#include "host/games/census/subject.hpp"
#include "host/games/rules/notation.hpp"

namespace nimbit {
namespace {

// The bounds on what is counted are generous guesses. They only choose the types of the columns,
// and a value that does not fit its type is refused.
std::vector<Interval> input_bounds(const CensusQuestion& question) {
  constexpr u64 kMostMeanValue = 1 << 22;
  const GameFamily& family = *question.family;
  std::vector<Interval> inputs(kFactNames.size(), {.low = 0, .high = i128{1} << 31});
  std::ranges::copy(family.parameters.bounds(), std::back_inserter(inputs));
  const auto at_most = [&](Fact fact, const mpz_class& most) {
    inputs[static_cast<std::size_t>(fact)].high = most > kMaxU64 ? kMaxU64 : most.get_ui();
  };
  at_most(Fact::kLargest, family.largest_entry);
  if (!question.facts.wants_table()) return inputs;
  mpz_class cells = 1;
  for (const mpz_class& side :
       parse_long_box(question.facts.size.value(), family.heaps, longest_side()))
    cells *= side;
  at_most(Fact::kPPositions, cells);
  at_most(Fact::kGrundySum, cells * kMostMeanValue);
  return inputs;
}

// In checkpoints of version 1, a plain census has a state of its own, with ranks for keys. It lacks
// the number of records that were written.
void read_ranked_state(const CensusSource& census, bool picks_records, Journal* journal,
                       RowCollector& collector) {
  const SavedState stored(journal, "census", [&](Archive& archive) {
    RowTotals totals{.count = 0, .stats = std::vector<StatTotal>(2, StatTotal::of(0, 0))};
    archive(totals.count);
    Archive::require(census.question.is_plain());
    for (StatTotal& total : totals.stats) {
      archive(total.sum_low, total.sum_middle, total.max_low, total.argmax);
      total.argmax += 1 - census.question.family->ranked.value().ranks.first;
    }
    const u64 done = totals.count;
    if (picks_records) {
      totals.count = 0;
      journal->reread([&](std::string_view line) {
        const bool is_row = std::ranges::count(line, ' ') == 2 || line.starts_with('"');
        if (is_row && line.find_first_not_of("0123456789, \"") == std::string_view::npos)
          ++totals.count;
      });
    }
    collector.resume(done, done > 0 ? totals : collector.totals());
  });
}

RowResult census_on(const BackendChoice& choice, const CensusSource& census,
                    const RowOptions& options, const RowSink* sink) {
  // The other censuses of version 1 have today's state under another name.
  const bool has_old_name = options.journal != nullptr && options.journal->has("survey");
  RowCollector collector({.keys = census.keys,
                          .columns = census.question.columns.size(),
                          .tallying = census.tallying,
                          .has_gaps = census.has_gaps,
                          .limit = options.limit},
                         sink, options.journal, has_old_name ? "survey" : "sweep");
  read_ranked_state(census, sink != nullptr && sink->picker, options.journal, collector);
  CensusSubject subject(census, options.run, choice.main, collector, sink);
  Report report = ChunkedRun<CensusSubject>::run(subject, collector, census.keys.last(), choice,
                                                 options.run, options.journal);
  return {.totals = collector.totals(), .report = std::move(report)};
}

// The costs are rough seconds for a game on one core. A device takes about 0.5 s to start and test.
bool device_gains(const CensusSource& census, bool writes_all, unsigned threads) {
  const FactJob& facts = census.question.facts;
  const std::optional<CensusJob>& ranked = census.question.family->ranked;
  double each = facts.wants_cycle() ? 1e-5 : 0;
  if (facts.wants_cycle() && ranked) each = facts.play.grundy ? 4e-7 : 1e-8;
  if (facts.wants_cycle() && ranked && has_wide_games(*ranked)) each = 2e-6;
  if (facts.wants_table() || facts.wants_star()) each += facts.wants_star() ? 1e-3 : 2e-5;
  if (writes_all) each -= 2e-8;
  return each * static_cast<double>(census.keys.count) / threads > 1;
}

// Estimates the seconds by timing pieces from the middle of the family.
double estimate_census(const BackendChoice& choice, CensusSource census, unsigned threads,
                       const RowSink* sink) {
  const Window whole = census.keys;
  const auto run_piece = [&](u64 count, const RowSink* dropper) {
    census.keys = {whole.first + whole.count / 2, count};
    census_on(choice, census, {.run = {.threads = threads, .verify = Verify::kOff}}, dropper);
  };
  return seconds_for_each_key(2, divide_up(whole.count, 2), sink, run_piece) *
         static_cast<double>(whole.count);
}

void self_test_games(const CensusSource& census, Backend backend) {
  census_on({backend, backend}, census, {.run = {.verify = Verify::kFull}}, nullptr);
}

void self_test_ranked(Play play, Backend backend) {
  const auto test = [&](u64 first, u64 moves, u64 largest) {
    CensusSource census(
        {all_sets({.largest = {1, largest}, .moves = moves}), {.play = play}, "period,preperiod"});
    census.keys = {first, 300};
    // The budget is small, so that games pass from one round to the next, and on to the host.
    census.tiling.first_budget = 3;
    self_test_games(census, backend);
  };
  test(0x12'4800, 0, 21);
  test(0x2'9124'8800, 0, 34);
  test(1000, 2, 60);
  test(200'000, 3, 120);
}

void self_test_listed(Backend backend) {
  const auto test = [&](const char* game, const char* statistics, FactJob facts) {
    CensusSource census({games_with_parameters(game, "a=1..4"), std::move(facts), statistics});
    census.tiling.chunk = 4;
    self_test_games(census, backend);
  };
  for (const bool other : {false, true}) {
    test("a+1,20a,20a+3", "period,preperiod", {.play = {.grundy = other, .misere = !other}});
    test("(a,1) (0,3) (1,60+a)", "p_positions,grundy_sum,star_steps,star_moves",
         {.play = {.misere = other}, .size = "5x70"});
  }
}

// None unless there are two parameters, and both vary. The plane refers to them.
std::optional<RowPlane> plane_of(const Parameters& parameters) {
  const std::vector<Interval>& bounds = parameters.bounds();
  if (bounds.size() != 2 || bounds[0].low == bounds[0].high || bounds[1].low == bounds[1].high)
    return std::nullopt;
  const auto axis = [&](std::size_t i) {
    return figure::Axis{parameters.names()[i], to_long(bounds[i].low), to_long(bounds[i].high), 1};
  };
  const auto point_of = [&parameters](const RowView& rows, std::size_t row) {
    const std::vector<u64> values = parameters.values(rows[0].low[row] - 1);
    return std::array{values[0], values[1]};
  };
  return RowPlane{.axes = {axis(0), axis(1)}, .point_of = point_of};
}

}  // namespace

CensusSource::CensusSource(CensusQuestion asked) : question(std::move(asked)) {
  noun = "census";
  keys = {1, question.family->count};
  has_gaps = question.asked_filter.has_value();
  labeller = question.family->labeller();
  names = {"moves"};
  bounds = {{.low = 1, .high = keys.count}};
  const std::vector<Interval> inputs = input_bounds(question);
  for (const CensusQuestion::Statistic& column : question.columns) {
    names.push_back(column.asked.text());
    bounds.push_back(bounds_of(column.formula, inputs));
  }
  if (names.size() == 2) plane = plane_of(question.family->parameters);
}

RowResult CensusSource::run(const RowOptions& options, const RowSink* sink) const {
  const FactJob& facts = question.facts;
  const unsigned threads = options.run.threads;
  const RowSink* writer = sink != nullptr && !sink->picker ? sink : nullptr;
  const auto self_test = [&] {
    if (facts.wants_cycle()) self_test_ranked(facts.play, Backend::kCuda);
    if (!question.is_plain()) self_test_listed(Backend::kCuda);
  };
  const DeviceOffer offer{
      .may_gain = device_gains(*this, writer != nullptr && !has_gaps, threads),
      .self_test = self_test,
      .estimate =
          [&](const BackendChoice& on) { return estimate_census(on, *this, threads, writer); },
      .use = DeviceUse::kAll};
  return census_on(choose_backend(options.run, offer), *this, options, sink);
}

void CensusSource::check(const RowFormat& format, Picker picker) const {
  if (format.format == Format::kPng)
    throw Refusal("a census cannot be written as png without axes", "add `axes`");
  if (format.format == Format::kBfile && !format.offset)
    throw Refusal("a census has games where a bfile has indices",
                  "number them with `offset` K, or use rows or csv");
  RowSource::check(format, picker);
}

RowResult CensusSource::write(const RowOptions& options, const RowFormat& format,
                              Output& output) const {
  const std::optional<CensusJob>& ranked = question.family->ranked;
  if (ranked && format.has_labels && !format.lists_terms() && !has_gaps && !options.picker) {
    // Each field and each move takes two bytes or more. On average, a set has half of all moves.
    const u64 rows = std::min(keys.count, options.limit);
    const u64 moves = ranked->moves != 0 ? ranked->moves : highest_bit(rows) / 2;
    output.require_space(2 * static_cast<double>(moves + names.size() - 1) *
                         static_cast<double>(rows));
  }
  return RowSource::write(options, format, output);
}

void self_test_census(Backend backend) {
  for (const bool grundy : {false, true})
    self_test_ranked({.grundy = grundy, .misere = !grundy}, backend);
  self_test_listed(backend);
}

}  // namespace nimbit
