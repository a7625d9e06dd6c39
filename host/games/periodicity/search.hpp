// The searches for eventually periodic tables. Each fills ever larger tables, and guesses from each
// how it goes on, until a table is large enough to prove its guess (see checker.hpp). The checker
// then proves the guess again, so nothing that is returned depends on a search being right.
#pragma once

#include <optional>

#include "host/games/periodicity/checker.hpp"
#include "host/games/rules/move_set.hpp"

namespace nimbit::periodic {

inline constexpr const char* kUnit = "cases of the proof";  // what a report counts

struct Proved {
  Table table;  // with its least thresholds and periods
  u64 cases;    // the positions that the checker compared
};

// The Grundy values or the P-positions of these moves on one heap. Throws Undecided.
Proved prove_values(const Table& moves, Play play, const Deadline& deadline);

// The P-positions of these moves on one heap, without the origin. Throws Undecided.
Proved prove_star(const Table& moves, bool misere, const Deadline& deadline);

// The limit of the misere star operator, for a game of at most kMostHeaps heaps. It is the one set
// that is its own star and has the game's minimal moves. Throws Undecided.
Proved prove_limit(const MoveSet& game, const Deadline& deadline);

// The first iterates of the star operator on one heap, from step 0.
struct Iteration {
  bool misere;
  std::vector<Table> sets;
  u64 cases = 0;

  // Misere play has settled when an iterate recurs at once, and normal play when an even one does
  // after two steps. This is that number of steps.
  [[nodiscard]] u64 cycle() const { return misere ? 1 : 2; }

  // The step at which the sets settle, if they show one.
  [[nodiscard]] std::optional<u64> settled_step() const;

  // The set of a step that has been made, or of any step once the sets have settled.
  [[nodiscard]] const Table& at(u64 step) const;

  // Whether the first set is reflexive, if the sets show that.
  [[nodiscard]] std::optional<bool> is_reflexive() const;

  // Adds iterates up to this step, or until they have settled. Throws Undecided, and then keeps the
  // iterates that it has proved.
  void extend(u64 last_step, const Deadline& deadline);
};

}  // namespace nimbit::periodic
