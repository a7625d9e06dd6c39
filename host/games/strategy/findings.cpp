// The sectors of a game of two heaps are looked for first, as that is quick. A periodic strategy
// also gives the quotient, so it is preferred wherever the sectors show that there may be one.
#include "host/games/strategy/findings.hpp"

#include "host/base/numbers.hpp"
#include "host/games/lattice/search.hpp"
#include "host/games/periodicity/search.hpp"
#include "host/games/sectors/strata.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::lattice {
namespace {

std::string no_sectors(const sectors::Search& search) {
  return fmt::format("no sectors were proved ({})", search.reason);
}

// False if the sectors rule out a periodic strategy of a size that can be stored. Such a strategy
// has one sector, and its periods along the axes are periods of the pattern and of both strips.
bool may_be_periodic(const sectors::Description& description) {
  if (description.patterns.size() != 1) return false;
  const sectors::Lattice& pattern = description.patterns.front().lattice;
  const Vec periods{
      std::lcm(description.strips.front().repeat, pattern.least_multiple(sectors::kXAxis)),
      std::lcm(description.strips.back().repeat, pattern.least_multiple(sectors::kYAxis))};
  return volume(periods) <= kMostFoldedCells;
}

// Runs the searches for a game that may have sectors, and throws Undecided unless one succeeds.
std::pair<Search, sectors::Search> search_plane(const FiniteRules& game, Scope scope,
                                                const Deadline& deadline) {
  using namespace tuning;
  Search plain;
  sectors::Search fan;
  if (!game.play.grundy && sectors::depth_of(game) > kLongMove)
    plain = find_strategy(game, deadline.with_share(kShareOfBriefTry, kBriefStrategySeconds));
  if (!plain.proved) {
    fan = sectors::find_sectors(game, deadline.with_share(game.play.grundy ? 1 : kShareOfASearch));
    if (!fan.proved && game.play.grundy) throw Undecided(no_sectors(fan));
    plain = fan.proved ? Search() : find_strategy(game, deadline);
  }
  if (fan.proved) {
    if (scope == Scope::kFull && may_be_periodic(*fan.proved))
      plain = find_strategy(game, deadline.with_share(kShareOfASearch), Forms::kWithQuotient);
  } else if (!plain.proved) {
    throw Undecided(fmt::format("{}, and {}", no_sectors(fan), plain.reason));
  } else if (scope == Scope::kSummary || !std::holds_alternative<Folding>(*plain.proved)) {
    fan = sectors::sectors_of(game, *plain.proved, deadline.with_share(kShareOfASearch));
  }
  // Had the clock ended a search, another run might name another method.
  deadline.check();
  return {std::move(plain), std::move(fan)};
}

}  // namespace

void Findings::add_consequences(const Deadline& deadline) {
  if (const auto* strategy = std::get_if<Strategy>(&proved)) {
    strata = stratify(*strategy, deadline);
    quotient = quotient_of(*strategy, deadline);
    return;
  }
  const auto& description = std::get<sectors::Description>(proved);
  sectors = sectors::list_sectors(description);
  if (scope != Scope::kFull) return;
  strata = sectors::stratify(game, description, deadline);
  if (!strata) notes.emplace_back("the generating function and the strata are too large to list");
}

const char* Findings::method() const {
  const auto* strategy = std::get_if<Strategy>(&proved);
  return strategy != nullptr ? method_name(*strategy) : "sectors";
}

std::string Findings::subject() const {
  if (periodic_moves)
    return fmt::format("all heaps of {}{}", abridged(as_game(*periodic_moves)),
                       game.play.misere ? ", misere" : "");
  return fmt::format("{}all positions of {}", game.play.grundy ? "the Grundy values of " : "",
                     describe(game));
}

Findings investigate(const FiniteRules& game, Scope scope, const Deadline& deadline,
                     const RunOptions& options) {
  const std::optional<std::string> obstacle = sectors::obstacle(game);
  if (obstacle && game.play.grundy) {
    throw Refusal(
        "`grundy` needs the sectors of a subtraction game of two heaps, and here " + *obstacle,
        game.dimensions == 1 ? "period gives the Grundy values of one heap"
                             : "drop it, or ask solve for the value of a position");
  }
  const auto [plain, fan] = obstacle ? std::pair(find_strategy(game, deadline), sectors::Search())
                                     : search_plane(game, scope, deadline);
  if (!plain.proved && !fan.proved) throw Undecided(plain.reason);

  Findings found{
      .game = game, .proved = fan.proved.value_or(sectors::Description()), .scope = scope};
  if (fan.proved) {
    found.sectors = sectors::list_sectors(*fan.proved);
    found.cases = fan.cases;
    found.verified = sectors::verify_sectors(game, *fan.proved, options);
  }
  if (plain.proved && !(fan.proved && scope == Scope::kSummary)) {
    found.proved = *plain.proved;
    found.cases += plain.cases;
    found.verified += verify_strategy(game, *plain.proved, options);
  }
  found.add_consequences(options.deadline());

  if (plain.is_cut_short)
    found.notes.emplace_back("the search for the quotient needs a larger `budget`");
  if (obstacle && scope == Scope::kSummary)
    found.notes.push_back("sectors are not looked for in this game, as " + *obstacle);
  if (obstacle || fan.proved) return found;
  if (const auto* folding = std::get_if<Folding>(&*plain.proved)) {
    found.sectors = {sectors::only_sector(*folding, options.deadline())};
  } else {
    found.notes.push_back(no_sectors(fan));
  }
  return found;
}

Findings investigate(const periodic::Table& moves, bool misere, Scope scope,
                     const Deadline& deadline) {
  const auto [table, cases] = prove_values(moves, {.misere = misere}, deadline);
  Folding folding{.thresholds = {static_cast<i64>(table.threshold())},
                  .periods = {static_cast<i64>(table.period())},
                  .cells = {}};
  for (const u32 is_p : table.values) folding.cells.push_back(p_if(is_p == 1));
  Findings found{.game = {.dimensions = 1, .play = {.misere = misere}},
                 .proved = std::move(folding),
                 .scope = scope,
                 .cases = cases,
                 .periodic_moves = moves};
  found.add_consequences(deadline);
  return found;
}

}  // namespace nimbit::lattice
