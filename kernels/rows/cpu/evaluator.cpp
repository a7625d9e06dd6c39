#include "kernels/rows/cpu/evaluator.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace nimbit::cpu {
namespace {

// `stride` is 0 where the right operand is one number for all rows.
template <Operation kOperation>
__attribute__((flatten)) void apply_to_column(std::span<i128> left, const i128* right,
                                              std::size_t stride) {
  for (i128& value : left) {
    value = apply(kOperation, value, *right);
    right += stride;
  }
}

constexpr auto kColumnLoops = []<std::size_t... kAll>(std::index_sequence<kAll...>) {
  return std::array{apply_to_column<static_cast<Operation>(kAll)>...};
}
(std::make_index_sequence<static_cast<std::size_t>(Operation::kMax) + 1>());

}  // namespace

std::span<const i128> Evaluator::run(const Formula& formula, std::size_t rows, const Load& load,
                                     const NarrowInput& narrow) {
  stack_.resize(std::max(stack_.size(), Formula::kDeepestStack * rows));
  const auto level = [&](std::size_t i) { return std::span(stack_).subspan(i * rows, rows); };
  if (narrow && evaluate_small(formula, narrow, small_stack_, level(0))) return level(0);
  const auto loop = [](const FormulaStep& step) {
    return kColumnLoops.at(static_cast<std::size_t>(step.operation));
  };
  const std::vector<FormulaStep>& steps = formula.steps;
  std::size_t depth = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const FormulaStep& step = steps[i];
    const bool is_right_operand = i + 1 < steps.size() && operands_of(steps[i + 1].operation) == 2;
    if (step.operation == Operation::kName) {
      load(step.input, level(depth++));
    } else if (step.operation == Operation::kNumber && is_right_operand) {
      loop(steps[++i])(level(depth - 1), &step.number, 0);
    } else if (step.operation == Operation::kNumber) {
      std::ranges::fill(level(depth++), step.number);
    } else if (operands_of(step.operation) == 1) {
      loop(step)(level(depth - 1), &step.number, 0);
    } else {
      --depth;
      loop(step)(level(depth - 1), level(depth).data(), 1);
    }
  }
  return level(0);
}

}  // namespace nimbit::cpu
