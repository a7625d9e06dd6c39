// A family of moves whose entries are any expressions in up to three variables, perhaps with a
// condition. Each variable runs from 1 or from 0 up. To list the moves in a box, interval
// arithmetic first bounds the variables, and then a search halves their ranges, and drops each part
// that can hold no move. So the time is near the number of moves wherever the condition bounds a
// variable. If the last variable only adds to the last entry, a part in which the condition surely
// holds is taken whole, as a run of moves.
#pragma once

#include <optional>

#include "host/run/journal.hpp"
#include "host/run/options.hpp"
#include "kernels/rows/formula.hpp"
#include "kernels/table/geometry.hpp"

namespace nimbit {

// A long search for moves shows its progress through `run`, and ends when any of these says so.
struct Watch {
  RunOptions run{};
  Deadline deadline = Deadline();
  const Journal* journal = nullptr;
};

// The moves at the cells first, first + 1, ..., which lie in one row.
struct MoveRun {
  u64 first;
  u64 count;
};

// Moves in a box, as the numbers of the cells at those positions.
struct MovesInBox {
  std::vector<u64> singles;   // ascending, without repeats
  std::vector<MoveRun> runs;  // in any order, and they may overlap
};

struct GeneralFamily {
  static constexpr std::size_t kMostVariables = 3;

  std::string text;         // for messages
  std::string variables{};  // a letter for each input of the formulas
  std::vector<Formula> entries{};
  Formula condition{};
  std::array<i128, kMostVariables> starts{1, 1, 1};  // the first value of each variable

  // In (k,l : 0<=k<=l), nobody means the member with l = 0, and so that is no error.
  bool skips_zero_move = false;

  // A Refusal unless each variable is bounded in every box.
  void require_bounds() const;

  // Whether it is plain that no member has a fraction or a negative entry, or is the zero move.
  [[nodiscard]] bool has_only_moves() const;

  // Whether the condition holds for every value of the first variable above this one.
  [[nodiscard]] bool holds_above(u64 value) const;

  // The moves, if the condition alone leaves only a few, or if the first variable ends at `last`.
  [[nodiscard]] std::optional<std::vector<Point>> few_moves(std::optional<u64> last = {}) const;

  // A box that holds every move, if the condition bounds the variables and the box has under 2^60
  // cells.
  [[nodiscard]] std::optional<std::vector<u64>> box_of_all_moves() const;

  // The moves that fit the box. Throws a Refusal, with an estimate, if they would take too long or
  // need too much memory, and for a negative entry or the zero move.
  [[nodiscard]] MovesInBox moves_in(const std::vector<u64>& sizes, const Watch& watch) const;
};

}  // namespace nimbit
