// Every kind of game that nimbit knows, from its notation to its table.
#pragma once

#include <variant>

#include "host/cells/stream.hpp"
#include "host/games/heaps/rules.hpp"
#include "host/games/lattice/game.hpp"
#include "host/games/misere/quotient.hpp"
#include "host/games/rules/notation.hpp"
#include "host/games/rules/position_rule.hpp"
#include "host/games/subtraction/fill/table.hpp"
#include "host/include/nimbit/table.hpp"

namespace nimbit {

struct AnyGame {
  std::variant<MoveSet, HeapRules, FiniteRules, PositionRule> rules;
  bool misere = false;
  std::optional<HeapRules> heaps{};    // the heap game, if `max_heap` turned one into `rules`
  std::vector<std::string> notes{};    // for the user, on how a file was read
  std::vector<std::string> entries{};  // the names of a position's entries, if a rule gives them

  [[nodiscard]] std::size_t dimensions() const;

  // Throws a Refusal if the game has infinitely many moves, heaps of unbounded size, or options
  // that depend on the position.
  [[nodiscard]] FiniteRules as_lattice(bool grundy = false) const;

  // Throws a Refusal unless a position is one heap.
  [[nodiscard]] HeapRules as_heap_game() const;

  // Returns `notes`, plus a warning if congruence and the quotient have an unusual meaning here.
  [[nodiscard]] std::vector<std::string> notes_on_sums() const;

  // Estimates the reference's cost for one cell of this box, counted in options examined.
  [[nodiscard]] double reference_effort(const std::vector<u64>& sizes) const;

  // A name that tells the game from all others, in a checkpoint.
  [[nodiscard]] std::string stored_name() const;

  [[nodiscard]] CellStream table(const std::vector<u64>& sizes, bool grundy,
                                 const TableOptions& options) const;
};

// Throws a Refusal that names the cause for bad text.
AnyGame parse_any_game(const Game& text, GameContext context = {});

}  // namespace nimbit
