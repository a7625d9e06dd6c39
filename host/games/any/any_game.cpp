#include "host/games/any/any_game.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/base/overloaded.hpp"
#include "host/games/general/compiled_option.hpp"
#include "host/games/heaps/heap_table.hpp"
#include "host/games/lattice/table.hpp"
#include "host/games/misere/table.hpp"
#include "host/games/rules/notation.hpp"

namespace nimbit {
namespace {

// From Alex Fink, "Lattice games without rational strategies".
constexpr std::string_view kFinksRules =
    "(1,1,0) (5,-2,0) (-1,4,0) (3,-2,0) (-3,4,0) (1,2,0) (2,1,0) (0,2,0) (0,4,0) (1,4,0) (2,2,0) "
    "(2,4,0) (3,0,0) (3,1,0) (3,3,0) (3,5,0) (4,2,0) (4,4,0) (-2,1,1) (-1,-1,1) (-1,2,1) (0,3,1) "
    "(1,-1,1) (1,4,1) (2,0,1) (2,1,1) (3,2,1) (4,3,1)";

// Entry i of a position counts the heaps of i + 1 beans.
std::vector<Vec> heap_rules(const HeapRules& heaps, std::size_t largest) {
  std::vector<Vec> rules;
  for (u64 heap = 1; heap <= largest; ++heap) {
    heaps.for_each_option(heap, [&](u64 first, u64 second) {
      Vec& rule = rules.emplace_back(largest);
      ++rule[heap - 1];
      if (first > 0) --rule[first - 1];
      if (second > 0) --rule[second - 1];
    });
  }
  return rules;
}

std::vector<Vec> listed_rules(const MoveSet& game) {
  const std::optional<MoveSet> list = as_finite_list(game);
  if (!list) {
    throw Refusal("the game has infinitely many moves, and this needs finitely many", "list some");
  }
  return finite_rules(*list, {}).moves;
}

FiniteRules complete(std::size_t dimensions, std::vector<Vec> rules, const Game& text) {
  constexpr std::string_view kWhat = "`defeated`";
  std::vector<Vec> defeated;
  if (!text.defeated.empty()) {
    const Grammar grammar{.source = Grammar::Source::kPosition};
    for (const LongPoint& position : parse_vectors(text.defeated, kWhat, grammar, dimensions > 1)) {
      Vec& entries = defeated.emplace_back();
      for (const mpz_class& entry : position)
        entries.push_back(
            within({0, lattice::kLargestEntry}, entry, kWhat, text.defeated).get_si());
    }
  }
  return lattice::validated({.dimensions = dimensions,
                             .moves = std::move(rules),
                             .play = {.misere = text.misere},
                             .defeated = std::move(defeated)});
}

[[noreturn]] void refuse_unbounded() {
  throw Refusal("a heap game is a lattice game only for heaps up to some size",
                "add `max-heap` D, of at most 16");
}

PositionRule playable(PositionRule rule, const Game& text) {
  if (!text.defeated.empty()) {
    throw Refusal("`defeated` is for lattice games, and this game is a rule on positions",
                  "give its options a condition");
  }
  if (text.misere && rule.adds_values())
    throw Refusal("a sum or a Nim heap among the options needs normal play", "drop `misere`");
  return rule;
}

}  // namespace

AnyGame parse_any_game(const Game& text, GameContext context) {
  context.allows_other_games = true;
  if (const auto heaps = parse_heap_game(text.rules)) {
    if (text.max_heap != 0) {
      static_assert(Game::kLargestMaxHeap == lattice::kMostDimensions);
      const u64 largest =
          parse_number(std::to_string(text.max_heap), "`max-heap`", {1, Game::kLargestMaxHeap});
      return {complete(largest, heap_rules(*heaps, largest), text), text.misere, heaps};
    }
    if (!text.defeated.empty()) refuse_unbounded();
    return {*heaps, text.misere};
  }
  if (text.max_heap != 0) {
    throw Refusal(
        fmt::format("`max-heap` is for heap games such as kayles, not {}", in_quotes(text.rules)),
        "drop it");
  }
  const bool is_fink = lower_case(trim(text.rules)) == "fink";
  auto [moves, rules, on_positions] = parse_rules(is_fink ? kFinksRules : text.rules, context);
  AnyGame game{.rules = {}, .misere = text.misere, .notes = moves.notes};
  if (on_positions) game.entries = on_positions->entry_names();
  if (on_positions && moves.dimensions == 0) {
    game.rules = playable(*std::move(on_positions), text);
  } else if (rules.empty() && text.defeated.empty()) {
    game.rules = std::move(moves);
  } else {
    std::ranges::move(listed_rules(moves), std::back_inserter(rules));
    try {
      game.rules = complete(moves.dimensions, std::move(rules), text);
    } catch (const Refusal&) {
      // A rule need not be a lattice game. If its play does not end, the table shows where.
      if (!on_positions || !text.defeated.empty()) throw;
      game.rules = playable(*std::move(on_positions), text);
    }
  }
  return game;
}

std::size_t AnyGame::dimensions() const {
  return std::visit(Overloaded{[](const HeapRules&) { return std::size_t{1}; },
                               [](const auto& game) { return game.dimensions; }},
                    rules);
}

FiniteRules AnyGame::as_lattice(bool grundy) const {
  if (std::holds_alternative<HeapRules>(rules)) refuse_unbounded();
  if (std::holds_alternative<PositionRule>(rules)) {
    throw Refusal("this needs moves that are the same in every position, which this rule's are not",
                  "use table or solve");
  }
  const auto* moves = std::get_if<MoveSet>(&rules);
  FiniteRules game = moves == nullptr ? std::get<FiniteRules>(rules)
                                      : complete(moves->dimensions, listed_rules(*moves), {});
  game.play = {.grundy = grundy, .misere = misere};
  return game;
}

HeapRules AnyGame::as_heap_game() const {
  if (const auto* one_heap = std::get_if<HeapRules>(&rules)) return *one_heap;
  const auto* moves = std::get_if<MoveSet>(&rules);
  if (moves == nullptr || moves->dimensions != 1)
    throw Refusal(
        "this is for sums of single heaps: an octal game, Grundy's game, MARK-t, or a subtraction "
        "game of one heap");
  return misere::as_octal_code(*moves);
}

std::vector<std::string> AnyGame::notes_on_sums() const {
  std::vector<std::string> all = notes;
  if (heaps) {
    all.push_back(
        fmt::format("this holds for sums of heaps of up to {} beans; a larger heap may tell more "
                    "positions apart",
                    dimensions()));
  } else if (const auto* moves = std::get_if<MoveSet>(&rules);
             (moves != nullptr && !is_bounded(*moves)) || !as_lattice().is_squarefree()) {
    all.emplace_back(
        "congruence and the quotient add positions as vectors, entry by entry; that is not the "
        "disjunctive sum of solve");
  }
  return all;
}

double AnyGame::reference_effort(const std::vector<u64>& sizes) const {
  constexpr u64 kEffortPerCell = 4;
  constexpr u64 kEffortPerLookUp = 100;
  const Overloaded effort{
      [&](const MoveSet& moves) -> u128 { return Geometry(cut_to_box(moves, sizes, {})).options; },
      [&](const HeapRules& one_heap) -> u128 {
        // In misere play the reference would have to play out every smaller
        // sum.
        return misere && one_heap.splits() ? kMaxU64 : one_heap.most_options(sizes.at(0));
      },
      [](const FiniteRules& game) -> u128 {
        return kEffortPerLookUp * (kEffortPerCell + game.moves.size());
      },
      [&](const PositionRule& rule) -> u128 {
        return 20 * kEffortPerLookUp * general::most_options(rule, {sizes.begin(), sizes.end()});
      }};
  return kEffortPerCell + static_cast<double>(std::visit(effort, rules));
}

std::string AnyGame::stored_name() const {
  const Overloaded name{[](const MoveSet& moves) { return nimbit::stored_name(moves); },
                        [](const HeapRules& one_heap) { return one_heap.name(); },
                        [](const FiniteRules& game) { return lattice::stored_name(game); },
                        [](const PositionRule& rule) {
                          return nimbit::stored_name({.moves = {}, .text = rule.text});
                        }};
  return std::visit(name, rules);
}

CellStream AnyGame::table(const std::vector<u64>& sizes, bool grundy,
                          const TableOptions& options) const {
  const Play play{.grundy = grundy, .misere = misere};
  const Overloaded fill{
      [&](const MoveSet& moves) {
        return whole_table(
            cut_to_box(moves, sizes, play, {.run = options.run, .journal = options.journal}),
            options);
      },
      [&](const HeapRules& one_heap) {
        if (misere && one_heap.splits())
          return misere::table(one_heap, sizes.at(0), grundy, options.run, options.journal);
        return heap_table({one_heap, sizes.at(0), play, options.journal}, options.run);
      },
      [&](const FiniteRules&) {
        return lattice::table(as_lattice(grundy), sizes, options.run, options.journal);
      },
      [&](const PositionRule& rule) {
        return general::table(rule, sizes, play, options.run, options.journal);
      }};
  return std::visit(fill, rules);
}

}  // namespace nimbit
