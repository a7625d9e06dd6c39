// Evaluates a formula a column at a time, so that choosing an operation costs nothing for each row.
// The later operands of &&, || and `if` are evaluated only for the rows that reach them, as a list
// without gaps. So are the inputs that they name.
#pragma once

#include <array>
#include <deque>
#include <functional>

#include "kernels/rows/cpu/values.hpp"

namespace nimbit::cpu {

// The result of any operation, for one row.
i128 apply_to_row(Operation operation, Operands x);

class Evaluator {
 public:
  // Gives the values of an input for the listed rows.
  using Load = std::function<void(u32 input, RowList rows, Values& out)>;

  // Is offered each operation with its operands. It returns true if it knew a quicker way to the
  // values, and has given them.
  using Shortcut = std::function<bool(FormulaView part, RowList rows, Values& out)>;

  // The result is valid until the next call.
  const Values& run(FormulaView formula, std::size_t rows, const Load& load,
                    const Shortcut& shortcut = {});

 private:
  // The memory of a part whose value waits for an operation.
  struct Level {
    Values values;
    std::array<Buffer<u32>, 2> sides;  // the places where a condition is 0, and where it holds
    std::vector<u32> rows;             // of one side
  };

  // Each leaves its result in levels_[depth].
  Values& evaluate(FormulaView part, RowList rows, std::size_t depth);
  void branch(FormulaView part, RowList rows, std::size_t depth);

  // Sets result_, unless the operands from levels_[depth] on do not suit the lanes.
  bool raise_in_lanes(bool of_square, FormulaView part, std::size_t depth);

  const Load* load_ = nullptr;
  const Shortcut* shortcut_ = nullptr;
  std::deque<Level> levels_;
  Values result_;
  std::vector<u32> all_rows_;
};

}  // namespace nimbit::cpu
