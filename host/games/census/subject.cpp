#include "host/games/census/subject.hpp"

#include "host/rows/groups.hpp"

namespace nimbit {
namespace {

// Each game that is solved singly gets one thread of the CPU.
RunOptions singly(const RunOptions& run, Backend main) {
  return {.backend = main == Backend::kReference ? main : Backend::kCpu,
          .verify = run.verify,
          .seed = run.seed,
          .stop = run.stop};
}

}  // namespace

bool has_wide_games(const CensusJob& ranked) {
  return MoveSets(ranked.moves, ranked.ranks.last()).ranking().largest > kLargestInWord<u64>;
}

std::unique_ptr<FactKernels> CensusSubject::Shared::make_engine() const {
  return std::make_unique<FactKernels>(FactKernels{
      .cycles = cycles.make_engine ? cycles.make_engine() : nullptr,
      .tables = on_device ? cuda::make_small_table_engine() : std::make_unique<SmallTableEngine>(),
      .most_cycles = cycles.chunk_size});
}

CensusSubject::CensusSubject(const CensusSource& census, const RunOptions& run, Backend main,
                             const RowCollector& collector, const RowSink* sink)
    : census_(census),
      question_(census.question),
      finder_(*question_.family, question_.facts, singly(run, main)),
      verify_(main == Backend::kReference ? Verify::kFull : run.verify),
      has_sink_(sink != nullptr),
      picks_records_(has_sink_ && sink->picker == RowFilter::Kind::kRecords),
      is_plain_(main != Backend::kReference && question_.is_plain() && !census.tallying.tallies),
      skips_rows_(is_plain_ && verify_ < Verify::kCross &&
                  (picks_records_ || !collector.wants_rows())) {}

ChunkPlan CensusSubject::plan(Window keys, Backend main, unsigned workers) {
  keys_ = keys;
  if (census_.tiling.chunk != 0) return {census_.tiling.chunk, ChunkPlan::Pace::kFixed};
  const bool on_device = main == Backend::kCuda;
  const bool by_ranks = finder_.goes_by_ranks();
  const bool is_even = by_ranks && (on_device || !has_wide_games(finder_.ranked_job(keys)));
  // A device needs large chunks. A core does best with rows that stay in its cache.
  u64 most = by_ranks ? 1 << 12 : 1 << 10;
  if (on_device) most = 1 << 16;
  if (skips_rows_) most = kMaxU64;
  if (is_even)
    return {std::clamp<u64>(divide_up(keys.count, workers), 64, most), ChunkPlan::Pace::kMeasured};
  return {.most_keys = std::clamp<u64>(keys.count / workers / 8, 1, most),
          .pace = ChunkPlan::Pace::kCautious,
          .is_uneven = !on_device};
}

std::unique_ptr<CensusSubject::Shared> CensusSubject::make_shared(Backend backend, u64 chunk,
                                                                  unsigned engines,
                                                                  bool for_cross_check) const {
  auto shared = std::make_unique<Shared>(
      Shared{.on_device = backend == Backend::kCuda, .most_keys = chunk, .cycles = {}});
  if (!question_.facts.wants_cycle()) return shared;
  CensusTiling tiling = census_.tiling;
  tiling.chunk = chunk;
  // With a budget below any default, the cross-check moves games to later rounds at other points.
  if (for_cross_check) tiling.first_budget = 5;
  const bool by_ranks = finder_.goes_by_ranks();
  CensusJob job =
      by_ranks ? finder_.ranked_job(keys_) : CensusJob{.ranks = {1, chunk}, .listed = true};
  job.play = question_.facts.play;
  shared->cycles = shared->on_device ? cuda::make_census_backend(job, tiling, engines)
                                     : cpu::make_census_backend(job, tiling);
  if (by_ranks) shared->most_keys = shared->cycles.chunk_size;
  return shared;
}

void CensusSubject::equip(std::unique_ptr<Engine>& engine, std::optional<Checker>& checker,
                          u64 seed) const {
  if (engine && census_.intercept) census_.intercept(*engine);
  checker.emplace(Checker{.sampler = Sampler(seed),
                          .maxima = std::vector<StatTotal>(question_.columns.size())});
}

void CensusSubject::fetch(Engine* engine, Window keys, Work& work) const {
  question_.list_games(keys, work.facts);
  finder_.find(engine, work.facts);
  ColumnAnswers(question_).make_rows(work.facts, work.rows);
}

RowTotals CensusSubject::plain_totals(Engine& engine, Window keys) const {
  const Window ranks = finder_.ranked_job(keys).ranks;
  const RowTotals cycles = engine.cycles->totals(ranks);
  RowTotals totals{.count = cycles.count, .stats = {}};
  for (const CensusQuestion::Statistic& column : question_.columns) {
    StatTotal& total = totals.stats.emplace_back(cycles.stats.at(column.input.value()));
    total.argmax += keys.first - ranks.first;
  }
  return totals;
}

CheckCounts CensusSubject::compute(Engine* engine, std::optional<Checker>& checker, Window keys,
                                   Work& work, RowChunk& chunk) const {
  constexpr u64 kPlainPiece = 8;
  const Stopwatch stopwatch;
  if (engine != nullptr) finder_.solve_ranks(*engine, keys);
  if (!skips_rows_) fetch(engine, keys, work);
  if (is_plain_) {
    chunk.totals = plain_totals(*engine, keys);
  } else if (!has_sink_) {
    chunk.totals = RowTotals::of(work.rows, census_.tallying);
  }
  chunk.failure = work.facts.failure;
  if (!chunk.failure.empty())
    keys.count = work.facts.indices.empty() ? 0 : work.facts.indices.back() + 2 - keys.first;
  CheckCounts counts;
  if (verify_ == Verify::kFull) check_games(engine, keys, work, counts);
  if (verify_ != Verify::kFull && verify_ != Verify::kOff && keys.count > 0) {
    const u64 length = std::min(is_plain_ ? kPlainPiece : 1, keys.count);
    const u64 pieces = keys.count / length;
    Sampler& sampler = checker.value().sampler;
    sampler.earn(stopwatch.seconds());
    sampler.sample(pieces, keys, keys_, is_plain_ ? 3 : 1, [&](u64 piece) {
      const Window part{piece + 1 < pieces ? keys.first + piece * length : keys.last() - length + 1,
                        length};
      if (skips_rows_) fetch(engine, part, work);
      check_games(engine, part, work, counts);
    });
  }
  if (!is_plain_) return counts;
  Rows records = check_maxima(*engine, checker.value(), keys, chunk.totals);
  if (skips_rows_) work.rows = std::move(records);
  return counts;
}

// `work` has the facts and the rows of these games, and perhaps of others.
void CensusSubject::check_games(Engine* engine, Window keys, const Work& work,
                                CheckCounts& counts) const {
  for (u64 key = keys.first; keys.holds(key); ++key) {
    const auto row = question_.check(work.facts, work.rows, key);
    const bool confirmed = (!row || engine == nullptr || finder_.check(work.facts, *row)) &&
                           !std::ranges::binary_search(work.facts.checked_in_part, key - 1);
    ++(confirmed ? counts.values : counts.stretches);
  }
  if (!is_plain_) return;
  Work piece;
  fetch(engine, keys, piece);
  compare_totals(keys, plain_totals(*engine, keys), RowTotals::of(piece.rows));
}

void CensusSubject::compare_totals(Window keys, const RowTotals& found,
                                   const RowTotals& expected) const {
  if (found == expected) return;
  throw Mismatch(fmt::format("totals of the games from {} to {}: found {}; expected {}",
                             census_.name_of_row(keys.first), census_.name_of_row(keys.last()),
                             describe_totals(found, census_.names),
                             describe_totals(expected, census_.names)));
}

// Checks each game of a plain census whose maximum beats those of the checker's earlier chunks.
// If records are picked, it returns all rows that may be one. It finds them from the last to the
// first, since each is the maximum of the rows before the next.
Rows CensusSubject::check_maxima(Engine& engine, Checker& checker, Window keys,
                                 const RowTotals& totals) const {
  Rows records{.keys = {}, .columns = std::vector<Column>(totals.stats.size())};
  Work game;
  CheckCounts uncounted;
  for (std::size_t s = 0; s < totals.stats.size(); ++s) {
    StatTotal& known = checker.maxima[s];
    const i128 to_beat = known.argmax < keys.first ? known.max() : -1;
    StatTotal best = totals.stats[s];
    known = known + best;
    for (Window before = keys; best.max() > to_beat; best = plain_totals(engine, before).stats[0]) {
      const bool is_inside = before.holds(best.argmax);
      if (is_inside) fetch(&engine, {best.argmax, 1}, game);
      if (!is_inside || game.rows.columns[s][0] != best.max())
        throw Mismatch(
            fmt::format("no game has the greatest {} that is claimed", census_.names[s + 1]));
      if (verify_ != Verify::kOff) check_games(&engine, {best.argmax, 1}, game, uncounted);
      if (s > 0 || !picks_records_) break;
      records.keys.push_back(best.argmax);
      for (std::size_t i = 0; i < records.columns.size(); ++i)
        records.columns[i].low.push_back(game.rows.columns[i].low[0]);
      before.count = best.argmax - before.first;
      if (before.count == 0) break;
    }
  }
  std::ranges::reverse(records.keys);
  for (Column& column : records.columns) std::ranges::reverse(column.low);
  return records;
}

void CensusSubject::cross_check(Engine& cross, Window keys, const Work& work,
                                const RowChunk& chunk) const {
  FactColumns again = work.facts;
  finder_.solve_ranks(cross, keys);
  finder_.find(&cross, again);
  for (std::size_t fact = 0; fact < kFactNames.size(); ++fact) {
    const std::vector<u64>& column = work.facts.columns[fact];
    const auto [one, other] = std::ranges::mismatch(column, again.columns[fact]);
    if (one == column.end()) continue;
    const u64 index = work.facts.indices[static_cast<std::size_t>(one - column.begin())];
    throw Mismatch(fmt::format("{} of the game {}: the back end has {}, but not the cross-check",
                               kFactNames.at(fact), question_.family->name(index), *one));
  }
  if (is_plain_) compare_totals(keys, chunk.totals, plain_totals(cross, keys));
}

}  // namespace nimbit
