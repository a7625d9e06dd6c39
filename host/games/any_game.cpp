#include "host/games/any_game.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/heaps/heap_table.hpp"
#include "host/lattice/notation.hpp"
#include "host/lattice/table.hpp"
#include "host/subtraction/rules/move_file.hpp"
#include "host/subtraction/rules/notation.hpp"

namespace nimbit {
namespace {

using lattice::Vec;

// Entry i of a position counts the heaps of i + 1 beans.
std::vector<Vec> heap_rules(const HeapRules& heaps, std::size_t largest) {
  std::vector<Vec> rules;
  for (u64 heap = 1; heap <= largest; ++heap) {
    for (const auto& [first, second] : heaps.options(heap)) {
      Vec& rule = rules.emplace_back(largest);
      ++rule[heap - 1];
      if (first > 0) --rule[first - 1];
      if (second > 0) --rule[second - 1];
    }
  }
  return rules;
}

std::vector<Vec> listed_rules(const MoveSet& game) {
  if (!game.finite()) {
    throw Refusal("the game has infinitely many moves, and this needs finitely many", "list some");
  }
  std::vector<Vec> rules;
  for (const Point& move : game.moves) {
    if (std::ranges::max(move) > u64{lattice::kLargestEntry}) {
      throw Refusal(fmt::format("the move {} is too large for a lattice game; the limit is 2^30",
                                std::ranges::max(move)));
    }
    rules.emplace_back(move.data(), move.data() + game.dimensions);
  }
  return rules;
}

lattice::Game complete(std::size_t dimensions, std::vector<Vec> rules, const GameText& text) {
  return lattice::make_game(
      dimensions, std::move(rules),
      text.defeated ? lattice::parse_defeated(*text.defeated, dimensions) : std::vector<Vec>(),
      text.misere);
}

std::variant<MoveSet, SignedRules> parse_vectors(const std::string& text, const Warn& warn) {
  if (text.starts_with('@')) return read_rule_file(text.substr(1), warn);
  auto rules = text.starts_with("terms:") ? std::nullopt : lattice::parse_rules(text);
  if (rules) return SignedRules{*std::move(rules)};
  return parse_game(text, warn, true);
}

[[noreturn]] void refuse_unbounded() {
  throw Refusal("a heap game is a lattice game only for heaps up to some size",
                "add `max-heap` D, of at most 16");
}

}  // namespace

AnyGame parse_any_game(const GameText& text, const Warn& warn) {
  if (const auto heaps = parse_heap_game(text.game)) {
    if (text.max_heap) {
      const u64 largest = parse_number(*text.max_heap, "`max-heap`", {1, lattice::kMostDimensions});
      return {complete(largest, heap_rules(*heaps, largest), text), text.misere, heaps};
    }
    if (text.defeated) refuse_unbounded();
    check_misere(*heaps, text.misere);
    return {*heaps, text.misere};
  }
  if (text.max_heap) {
    throw Refusal(
        fmt::format("`max-heap` is for heap games such as kayles, not {}", in_quotes(text.game)),
        "drop it");
  }
  auto vectors = parse_vectors(text.game, warn);
  if (auto* found = std::get_if<SignedRules>(&vectors)) {
    const std::size_t dimensions = found->rules.at(0).size();
    return {complete(dimensions, std::move(found->rules), text), text.misere, {}, found->notes};
  }
  MoveSet& moves = std::get<MoveSet>(vectors);
  moves.sort_moves();
  AnyGame game{{}, text.misere, {}, moves.notes};
  if (text.defeated) {
    game.rules = complete(moves.dimensions, listed_rules(moves), text);
  } else {
    game.rules = std::move(moves);
  }
  return game;
}

std::size_t AnyGame::dimensions() const {
  if (const auto* moves = std::get_if<MoveSet>(&rules)) return moves->dimensions;
  const auto* game = std::get_if<lattice::Game>(&rules);
  return game != nullptr ? game->dimensions : 1;
}

lattice::Game AnyGame::as_lattice() const {
  if (const auto* moves = std::get_if<MoveSet>(&rules))
    return lattice::make_game(moves->dimensions, listed_rules(*moves), {}, misere);
  if (std::holds_alternative<HeapRules>(rules)) refuse_unbounded();
  return std::get<lattice::Game>(rules);
}

std::vector<std::string> AnyGame::notes_on_sums() const {
  std::vector<std::string> all = notes;
  if (heaps) {
    all.push_back(
        fmt::format("this holds for sums of heaps of up to {} beans; a larger heap may tell more "
                    "positions apart",
                    dimensions()));
  } else if (!as_lattice().is_squarefree()) {
    all.emplace_back(
        "congruence and the quotient add positions as vectors, entry by entry; that is not the "
        "disjunctive sum of solve");
  }
  return all;
}

double AnyGame::reference_effort(const std::vector<u64>& sizes) const {
  constexpr double kForACell = 4;
  constexpr double kForALookUp = 100;
  if (const auto* moves = std::get_if<MoveSet>(&rules))
    return kForACell +
           static_cast<double>(Geometry(cut_to_box(*moves, sizes, false, misere)).options);
  if (const auto* one_heap = std::get_if<HeapRules>(&rules))
    return kForACell + static_cast<double>(one_heap->most_options(sizes.at(0)));
  return kForALookUp *
         (kForACell + static_cast<double>(std::get<lattice::Game>(rules).rules.size()));
}

bool AnyGame::is_resumable() const {
  if (const auto* moves = std::get_if<MoveSet>(&rules)) return moves->finite();
  const auto* one_heap = std::get_if<HeapRules>(&rules);
  return one_heap != nullptr && one_heap->mark != 0;
}

CellStream AnyGame::table(const std::vector<u64>& sizes, bool grundy,
                          const TableOptions& options) const {
  if (const auto* moves = std::get_if<MoveSet>(&rules)) {
    return whole_table(options.journal != nullptr ? TableJob{sizes, moves->moves, grundy, misere}
                                                  : cut_to_box(*moves, sizes, grundy, misere),
                       options);
  }
  if (const auto* one_heap = std::get_if<HeapRules>(&rules))
    return heap_table({*one_heap, sizes.at(0), grundy, misere, options.journal}, options.run);
  return lattice::table(std::get<lattice::Game>(rules), sizes, grundy, options.run);
}

}  // namespace nimbit
