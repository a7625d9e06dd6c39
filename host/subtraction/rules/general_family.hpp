// A family of moves whose entries are any expressions in up to three variables, perhaps with a
// condition. Each variable runs from 1 up. To list the moves in a box, interval arithmetic first
// bounds the variables, and then a search halves their ranges, and drops each part that can hold no
// move. So the time is near the number of moves wherever the condition bounds a variable.
#pragma once

#include <functional>
#include <optional>

#include "kernels/rows/formula.hpp"
#include "kernels/table/geometry.hpp"

namespace nimbit {

struct GeneralFamily {
  static constexpr std::size_t kMostVariables = 3;

  std::string text;       // for messages
  std::string variables;  // a letter for each input of the formulas
  std::vector<Formula> entries;
  Formula condition;

  // A Refusal unless each variable is bounded in every box.
  void require_bounds() const;

  // Whether the condition holds for every value of the first variable above this one.
  [[nodiscard]] bool holds_above(u64 value) const;

  // The moves, if the condition alone leaves only a few, or if the first variable ends at `last`.
  [[nodiscard]] std::optional<std::vector<Point>> few_moves(std::optional<u64> last = {}) const;

  // Visits each move that fits the box, perhaps several times. Throws a Refusal, with an estimate,
  // if that would take too long or need too much memory, and for a negative entry or the zero move.
  void for_each_move(const std::vector<u64>& sizes,
                     const std::function<void(const Point&)>& visit) const;
};

}  // namespace nimbit
