#include "kernels/rows/cuda/calls.hpp"

namespace nimbit::cuda {

CutFormula::CutFormula(FormulaView formula, const std::vector<bool>& is_costly_input) {
  add(formula, {}, is_costly_input);
}

// NOLINTNEXTLINE(misc-no-recursion): the length of an expression is limited
void CutFormula::add(FormulaView part, const std::vector<FormulaStep>& guard,
                     const std::vector<bool>& is_costly_input) {
  using enum Operation;
  const FormulaStep step = part.back();
  const auto start = std::ssize(rest);
  auto condition_end = start;
  for (u32 i = 0; i < operands_of(step.operation); ++i) {
    if (i == 0 || !is_conditional(step.operation)) {
      add(operand_of(part, i), guard, is_costly_input);
      condition_end = std::ssize(rest);
      continue;
    }
    std::vector<FormulaStep> narrower = guard;
    narrower.insert(narrower.end(), rest.begin() + start, rest.begin() + condition_end);
    if (step.operation == kOr || i == 2) narrower.push_back({.operation = kNot});
    if (!guard.empty()) narrower.push_back({.operation = kAnd});
    add(operand_of(part, i), narrower, is_costly_input);
  }
  if (!is_costly(step.operation) && !(step.operation == kName && is_costly_input.at(step.input)))
    return rest.push_back(step);
  const auto column = static_cast<u32>(is_costly_input.size() + calls.size());
  calls.push_back({.step = step, .guard = guard, .operands{rest.begin() + start, rest.end()}});
  rest.erase(rest.begin() + start, rest.end());
  rest.push_back({.operation = kName, .input = column});
}

}  // namespace nimbit::cuda
