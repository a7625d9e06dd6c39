// Cuts a formula up for a device. Each costly operation becomes a *call*, which runs in a kernel of
// its own on the rows that reach it, and leaves a column. So the lanes of a warp all have that work
// to do, and its registers do not burden the other operations.
#pragma once

#include "kernels/rows/formula.hpp"

namespace nimbit::cuda {

// No list of steps here has a costly operation. In its place stands the name of its call's column.
struct CutFormula {
  struct Call {
    FormulaStep step;                   // a costly operation, or the name of a costly input
    std::vector<FormulaStep> guard;     // holds for the rows that reach it; empty if all do
    std::vector<FormulaStep> operands;  // leave their values on the stack
  };

  std::vector<Call> calls;  // in the order in which they have to run
  std::vector<FormulaStep> rest;

  // The column of call i is the input is_costly_input.size() + i.
  CutFormula(FormulaView formula, const std::vector<bool>& is_costly_input);

 private:
  void add(FormulaView part, const std::vector<FormulaStep>& guard,
           const std::vector<bool>& is_costly_input);
};

}  // namespace nimbit::cuda
