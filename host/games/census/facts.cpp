#include "host/games/census/facts.hpp"

#include "host/games/any/period.hpp"
#include "host/games/any/planner.hpp"
#include "host/games/census/fact_batch.hpp"
#include "host/games/heaps/octal_sequence.hpp"
#include "host/games/periodicity/recognition.hpp"
#include "host/games/periodicity/search.hpp"
#include "host/games/rules/notation.hpp"
#include "host/games/sectors/search.hpp"
#include "host/games/subtraction/period.hpp"
#include "host/games/subtraction/star.hpp"
#include "host/reference/census.hpp"
#include "kernels/census/move_sets.hpp"

namespace nimbit {
namespace {

using enum Fact;

// The limits of work are counted and not timed, so that no row depends on the clock.
constexpr double kStepsForBlocks = 1 << 25;
constexpr double kStepsForAProof = 0x1p33;
constexpr double kBytesForSectors = 1 << 25;
constexpr u64 kDefaultHeapsSearched = 10'000;  // of a heap game, unless the job has a size

u64 narrowed(const mpz_class& value, Fact fact) {
  if (value <= kMaxU64) return value.get_ui();
  throw Refusal(
      fmt::format("{} passes the limit of 2^64-1", kFactNames.at(static_cast<std::size_t>(fact))));
}

bool is_all_verified(const Report& report) { return report.verified >= report.computed; }

bool suits_cycle_kernels(const MoveSet& game) {
  return game.finite() && game.moves.size() <= kMostCensusMoves &&
         game.moves.back()[0] <= kLargestCensusMove;
}

bool needs_finite_list(const FactJob& job) {
  return job.wants_cycle() || job.wants(kMoveCount, kLargest, kSectors, kBlocks);
}

// The game, with its large but finite families listed if the job's statistics need that.
MoveSet game_for(const FactJob& job, MoveSet game) {
  if (game.finite() || !needs_finite_list(job)) return game;
  return as_finite_list(game).value_or(game);
}

void require_suited(const FactJob& job, const MoveSet& game) {
  if (job.wants_cycle() && game.dimensions != 1)
    throw Refusal("period and preperiod are for one heap");
  if (job.wants(kSectors) && game.dimensions != 2) throw Refusal("sectors is for two heaps");
  if (!game.finite() && job.wants(kMoveCount, kLargest, kSectors, kBlocks))
    throw Refusal(
        "the game has infinitely many moves, so it has no move_count, largest, sectors or blocks");
  if (job.wants_exact_star() && !periodic::is_recognised(game))
    throw Refusal("star_steps is exact only for eventually periodic moves of one heap",
                  "add `size`");
  if (job.wants_cycle() && !game.finite() && !periodic::is_recognised(game))
    throw Refusal(
        "the game has infinitely many moves that are not plainly eventually periodic, so it has "
        "only the statistics of a table or of star");
  if (job.wants(kBlocks) && !blocks::serve(game))
    throw Refusal("blocks is for at most 3 heaps and 4096 moves");
}

std::vector<u64> box_of(const FactJob& job, const MoveSet& game) {
  return parse_box(job.size.value(), game.dimensions);
}

u64 count_sectors(const FactJob& job, const MoveSet& game, const RunOptions& run) {
  const FiniteRules rules = finite_rules(game, job.play);
  if (sectors::obstacle(rules)) return 0;
  const auto proved = sectors::find_sectors(rules, run.deadline(), kBytesForSectors).proved;
  if (!proved) return 0;
  if (run.verify != Verify::kOff) sectors::verify_sectors(rules, *proved, run);
  return proved->patterns.size();
}

u64 count_blocks(const FactJob& job, const MoveSet& game, const RunOptions& run) {
  try {
    blocks::Table table(game, parse_long_box(job.size.value(), game.dimensions, longest_side()),
                        job.play, run);
    table.grow(run.deadline().with_steps(kStepsForBlocks), Deadline::kNever);
    return table.report().computed;
  } catch (const Undecided&) {
    return 0;
  }
}

// The period of infinitely many moves. It is 0 if none is proved.
void prove_period(const FactJob& job, const MoveSet& game, const RunOptions& run,
                  FactColumns& facts, std::size_t row) {
  const Deadline work = run.deadline().with_steps(kStepsForAProof);
  try {
    const periodic::Table values =
        prove_values(periodic::moves_of(game, work), job.play, work).table;
    facts.set(kPeriod, row, values.period());
    facts.set(kPreperiod, row, values.threshold());
    facts.set(kSaltus, row, values.saltus);
  } catch (const Undecided&) {
    facts.set(kPeriod, row, 0);
    facts.set(kPreperiod, row, 0);
  }
}

// It is 0 unless the heaps of the job's size prove it.
Period octal_period(const FactJob& job, const HeapRules& rules, const RunOptions& run) {
  const u64 heaps = job.size ? parse_box(*job.size, 1)[0] : kDefaultHeapsSearched;
  OctalSequence sequence(rules, run, job.play.misere);
  for (; !sequence.knows(heaps - 1); check_not_stopped(run.stop)) sequence.advance(heaps);
  std::optional<Periodicity> proved = proved_period(rules, sequence.values());
  if (!proved) return {.report = sequence.report()};
  if (!job.play.grundy) proved = period_of_outcomes(sequence.values(), *proved);
  return {.period = proved->period, .preperiod = proved->preperiod, .report = sequence.report()};
}

void prove_star_steps(const FactJob& job, const MoveSet& game, const RunOptions& run,
                      FactColumns& facts, std::size_t row) {
  const Deadline work = run.deadline().with_steps(kStepsForAProof);
  periodic::Iteration iteration{.misere = job.play.misere, .sets = {}};
  try {
    iteration.sets.push_back(periodic::moves_of(game, work));
    iteration.extend(kMaxU64, work);
    facts.set(kStarSteps, row, iteration.settled_step().value());
    facts.set(kStarProved, row, 1);
  } catch (const Undecided&) {
    if (!job.wants(kStarProved)) {
      throw Undecided(fmt::format("the star_steps of {} are not proved", abridged(name_of(game))),
                      "add star_proved to `stat`, which marks such games");
    }
    facts.set(kStarSteps, row, minus_or_zero(iteration.sets.size(), 1));
  }
}

}  // namespace

bool FactFinder::goes_by_ranks() const {
  return family_.ranked && !job_.wants_table() && !job_.wants_star() && !job_.wants_exact_star() &&
         !job_.wants(kSectors, kBlocks);
}

CensusJob FactFinder::ranked_job(Window keys) const {
  CensusJob job = family_.ranked.value();
  job.ranks = {job.ranks.first + keys.first - 1, keys.count};
  return job;
}

void FactFinder::solve_ranks(FactKernels& kernels, Window keys) const {
  if (goes_by_ranks() && job_.wants_cycle()) kernels.cycles->compute(ranked_job(keys).ranks);
}

void FactFinder::find(FactKernels* kernels, FactColumns& facts) const {
  for (std::size_t fact = 0; fact < kFactNames.size(); ++fact)
    facts.columns[fact].resize(job_.wanted[fact] ? facts.indices.size() : 0);
  if (kernels != nullptr && goes_by_ranks()) return find_by_ranks(*kernels, facts);
  FactBatch batch;
  for (std::size_t row = 0; row < facts.indices.size(); ++row) {
    check_not_stopped(run_.stop);
    try {
      AnyGame game = family_.game(facts.indices[row], job_.play.misere);
      for (const Fact only_by_proof : {kSaltus, kStarProved}) facts.set(only_by_proof, row, 0);
      auto* moves = std::get_if<MoveSet>(&game.rules);
      const bool confirmed =
          moves != nullptr ? find_subtraction(std::move(*moves),
                                              kernels != nullptr ? &batch : nullptr, facts, row)
                           : find_other(game, facts, row);
      if (!confirmed) facts.checked_in_part.push_back(facts.indices[row]);
    } catch (const Refusal& refusal) {
      facts.failure = family_.place(facts.indices[row]) + ": " + refusal.what();
      facts.keep_first(row);
    }
  }
  if (kernels != nullptr) batch.run(*kernels, facts);
}

bool FactFinder::find_subtraction(MoveSet moves, FactBatch* batch, FactColumns& facts,
                                  std::size_t row) const {
  const MoveSet game = game_for(job_, std::move(moves));
  require_suited(job_, game);
  bool confirmed = find_structure(game, facts, row);
  const bool lists_cycle = job_.wants_cycle() && batch != nullptr && suits_cycle_kernels(game);
  if (job_.wants_cycle() && !game.finite()) {
    prove_period(job_, game, run_, facts, row);
  } else if (job_.wants_cycle() && !lists_cycle) {
    confirmed &= find_cycle(game, facts, row);
  }
  if (job_.wants_exact_star()) prove_star_steps(job_, game, run_, facts, row);
  if (const auto box = batch != nullptr ? small_box(game) : std::nullopt) {
    batch->add_table(*box, *list_moves(game, box_of(job_, game)), row);
  } else if (job_.wants_table() || job_.wants_star()) {
    confirmed &= find_tables({game, job_.play.misere}, run_, facts, row);
  }
  if (lists_cycle) batch->add_cycle(game, row);
  return confirmed;
}

// Any other kind of game has a table, and may have a period, which is 0 if none is proved.
bool FactFinder::find_other(const AnyGame& game, FactColumns& facts, std::size_t row) const {
  if (job_.wants(kMoveCount, kLargest, kStarSteps, kStarMoves, kStarProved, kSectors, kBlocks)) {
    throw Refusal(
        "move_count, largest, sectors, blocks and the statistics of star are for subtraction "
        "games");
  }
  const auto* heaps = std::get_if<HeapRules>(&game.rules);
  Period found{};
  try {
    if (job_.wants_cycle() && heaps != nullptr && heaps->mark == 0 &&
        !(game.misere && heaps->splits())) {
      found = octal_period(job_, *heaps, run_);
    } else if (job_.wants_cycle()) {
      found = period_of(game, job_.play.grundy, run_.deadline().with_steps(kStepsForAProof), run_);
    }
  } catch (const Undecided&) {
    found = {};
  }
  facts.set(kPeriod, row, low_word(found.period));
  facts.set(kPreperiod, row, low_word(found.preperiod));
  facts.set(kSaltus, row, low_word(found.saltus));
  return find_tables(game, run_, facts, row) && is_all_verified(found.report);
}

void FactFinder::find_by_ranks(FactKernels& kernels, FactColumns& facts) const {
  if (facts.indices.empty()) return;
  const CensusJob ranked = ranked_job({facts.indices[0] + 1, facts.indices.size()});
  const Window ranks = ranked.ranks;
  std::vector<Cycle> cycles;
  if (job_.wants_cycle()) kernels.cycles->rows(ranks, cycles);
  for (const auto& [fact, member] :
       {std::pair{kPeriod, &Cycle::period}, {kPreperiod, &Cycle::preperiod}}) {
    if (job_.wants(fact))
      std::ranges::transform(cycles, facts.columns[static_cast<std::size_t>(fact)].begin(), member);
  }
  if (!job_.wants(kMoveCount, kLargest)) return;
  const MoveSets sets(ranked.moves, ranks.last());
  for (std::size_t row = 0; row < ranks.count; ++row) {
    const u64 rank = ranks.first + row;
    facts.set(kMoveCount, row, ranked.moves != 0 ? ranked.moves : count_ones(rank));
    if (job_.wants(kLargest))
      facts.set(kLargest, row, ranked.moves != 0 ? sets.largest_move(rank) : highest_bit(rank) + 1);
  }
}

std::optional<SmallTables> FactFinder::small_box(const MoveSet& game) const {
  if ((!job_.wants_table() && !job_.wants_star()) || game.dimensions > 2) return std::nullopt;
  const std::vector<u64> box = box_of(job_, game);
  const u64 rows = game.dimensions == 2 ? box[0] : 1;
  if (!SmallTables::fit(rows, box.back())) return std::nullopt;
  return SmallTables{static_cast<u32>(rows), static_cast<u32>(box.back()), job_.play.misere,
                     job_.wants_values(), job_.wants_star()};
}

// For a game that suits the kernels, this is the reference.
bool FactFinder::find_cycle(const MoveSet& game, FactColumns& facts, std::size_t row) const {
  std::vector<u64> moves;
  moves.reserve(game.moves.size());
  for (const Point& move : game.moves) moves.push_back(move[0]);
  // The reference has its own way from a rank to a set.
  if (const auto& ranked = family_.ranked)
    moves = reference::move_set(ranked->ranks.first + facts.indices[row], ranked->moves);
  const auto listed = suits_cycle_kernels(game)
                          ? reference::repetition(moves, job_.play.grundy, job_.play.misere)
                          : std::nullopt;
  const PeriodResult result =
      listed ? PeriodResult{.proved = Periodicity{listed->period, listed->preperiod}, .report = {}}
             : find_period(game, job_.play, run_.deadline(), run_);
  const Periodicity found = result.proved.value();
  facts.set(kPeriod, row, narrowed(mpz_class(fmt::to_string(found.period)), kPeriod));
  facts.set(kPreperiod, row, narrowed(mpz_class(fmt::to_string(found.preperiod)), kPreperiod));
  return is_all_verified(result.report);
}

bool FactFinder::find_tables(const AnyGame& game, const RunOptions& run, FactColumns& facts,
                             std::size_t row) const {
  if (!job_.wants_table() && !job_.wants_star()) return true;
  const std::vector<u64> box = parse_box(job_.size.value(), game.dimensions());
  bool confirmed = true;
  if (job_.wants_star()) {
    const StarResult star = iterate_star(std::get<MoveSet>(game.rules), {box, job_.play.misere},
                                         {run}, [](u64, u64) {});
    facts.set(kStarSteps, row, star.steps.value());
    facts.set(kStarMoves, row, star.moves);
    confirmed = is_all_verified(star.report);
  }
  if (!job_.wants_table()) return confirmed;
  const ViewTotals totals = totals_of({.game = game,
                                       .grundy = job_.wants_values(),
                                       .view = TableView({box.begin(), box.end()}),
                                       .options = {run}});
  // The reference recounts only a small part of the totals of blocks.
  confirmed &= totals.report.method.empty() && is_all_verified(totals.report);
  facts.set(kPPositions, row, narrowed(totals.ones, kPPositions));
  facts.set(kGrundySum, row, narrowed(totals.sum, kGrundySum));
  facts.set(kGrundyMax, row, narrowed(totals.max, kGrundyMax));
  return confirmed;
}

bool FactFinder::find_structure(const MoveSet& game, FactColumns& facts, std::size_t row) const {
  u64 largest = 0;
  for (const Point& move : game.moves) largest = std::max(largest, std::ranges::max(move));
  facts.set(kMoveCount, row, game.moves.size());
  facts.set(kLargest, row, largest);
  if (job_.wants(kSectors)) facts.set(kSectors, row, count_sectors(job_, game, run_));
  if (job_.wants(kBlocks)) facts.set(kBlocks, row, count_blocks(job_, game, run_));
  return !job_.wants(kSectors, kBlocks);
}

// The quick way for a ranked set of which only the cycle is wanted. It does not build the game.
bool FactFinder::has_confirmed_cycle(const FactColumns& facts, std::size_t row) const {
  if (!goes_by_ranks() || job_.wants(kMoveCount, kLargest) || !job_.wants_cycle()) return false;
  const CensusJob set = ranked_job({facts.indices[row] + 1, 1});
  const auto found = reference::repetition(reference::move_set(set.ranks.first, set.moves),
                                           job_.play.grundy, job_.play.misere);
  const auto agrees = [&](Fact fact, u64 value) {
    return !job_.wants(fact) || facts.columns[static_cast<std::size_t>(fact)][row] == value;
  };
  return found && agrees(kPeriod, found->period) && agrees(kPreperiod, found->preperiod);
}

bool FactFinder::check(const FactColumns& facts, std::size_t row) const {
  constexpr u64 kMostCellsForStar = 1 << 11;
  if (has_confirmed_cycle(facts, row)) return true;
  AnyGame any = family_.game(facts.indices[row], job_.play.misere);
  auto* moves = std::get_if<MoveSet>(&any.rules);
  if (moves == nullptr) return true;  // the kernels take only subtraction games
  const MoveSet game = game_for(job_, std::move(*moves));
  constexpr u64 kNotRecomputed = kMaxU64;
  FactColumns expected;
  expected.indices = {facts.indices[row]};
  expected.columns.assign(kFactNames.size(), {kNotRecomputed});
  bool confirmed = true;
  if (goes_by_ranks()) find_structure(game, expected, 0);
  if (job_.wants_cycle() && suits_cycle_kernels(game)) confirmed &= find_cycle(game, expected, 0);
  if (const auto box = small_box(game)) {
    // With dense move sets the reference takes minutes, so a sample has the sieve's iterates
    // instead.
    RunOptions second = run_;
    if (run_.verify == Verify::kFull || (game.finite() && !box->star) ||
        box->rows * box->columns <= kMostCellsForStar)
      second.backend = Backend::kReference;
    confirmed &= find_tables({game, job_.play.misere}, second, expected, 0);
  }
  for (std::size_t fact = 0; fact < kFactNames.size(); ++fact) {
    const u64 recomputed = expected.columns[fact][0];
    if (!job_.wanted[fact] || recomputed == kNotRecomputed ||
        recomputed == facts.columns[fact][row])
      continue;
    throw Mismatch(fmt::format("{} of the game {}: the back end has {}, and the reference has {}",
                               kFactNames.at(fact), name_of(game), facts.columns[fact][row],
                               recomputed));
  }
  return confirmed;
}

}  // namespace nimbit
