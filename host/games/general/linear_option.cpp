#include "host/games/general/linear_option.hpp"

#include "host/games/general/compiled_option.hpp"
#include "host/rows/formulas.hpp"

namespace nimbit::general {
namespace {

// Rewrites the expressions of one piece. The sizes in the nodes of its results are not kept up.
struct Lineariser {
  std::string variable;
  u32 sides;  // bit i says which side the i-th minimum or maximum takes
  u32 choices = 0;
  bool is_linear = true;
  std::vector<Expression> limits{};  // none of them may be negative

  [[nodiscard]] bool varies(ExpressionView part) const {
    return std::ranges::count(part, variable, &ExpressionNode::name) > 0;
  }

  static Expression joined(Expression left, const Expression& right, Operation operation) {
    left.insert(left.end(), right.begin(), right.end());
    left.push_back({.operation = operation});
    return left;
  }

  void require_order(const Expression& low, const Expression& high, bool is_strict) {
    const Expression gap{{.operation = Operation::kNumber, .number = is_strict ? 1 : 0}};
    limits.push_back(joined(joined(high, low, Operation::kSubtract), gap, Operation::kSubtract));
  }

  // NOLINTBEGIN(misc-no-recursion): the nesting of an expression is limited
  Expression linear(ExpressionView part) {
    using enum Operation;
    const Operation operation = part.back().operation;
    if (!varies(part) || operation == kName) return {part.begin(), part.end()};
    if (operation == kNegate) return joined(linear(operand_of(part, 0)), {}, kNegate);
    is_linear = is_linear && operands_of(operation) == 2;
    if (!is_linear) return {};
    const auto [left, right] = operands(part);
    const std::array both{linear(left), linear(right)};
    if (operation == kMin || operation == kMax) {
      const u32 side = sides >> std::min(choices++, 31U) & 1;
      const u32 smaller = operation == kMin ? side : 1 - side;
      require_order(both.at(smaller), both.at(1 - smaller), side == 1);
      return both.at(side);
    }
    is_linear = is_linear && (operation == kAdd || operation == kSubtract ||
                              (operation == kMultiply && varies(left) != varies(right)));
    return joined(both[0], both[1], operation);
  }

  void add_condition(ExpressionView part) {
    using enum Operation;
    const Operation operation = part.back().operation;
    if (!varies(part)) {
      limits.push_back(joined(joined(linear(part), {}, kNot), {}, kNegate));
    } else if (operation == kAnd) {
      add_condition(operands(part).first);
      add_condition(operands(part).second);
    } else if (operation >= kLess && operation <= kAtLeast) {
      const std::array both{linear(operands(part).first), linear(operands(part).second)};
      const std::size_t smaller = operation <= kAtMost ? 0 : 1;
      require_order(both.at(smaller), both.at(1 - smaller),
                    operation == kLess || operation == kGreater);
    } else {
      is_linear = false;
    }
  }
  // NOLINTEND(misc-no-recursion)
};

}  // namespace

std::vector<LinearOption> LinearOption::pieces_of(const PositionRule::Option& option,
                                                  std::size_t dimensions) {
  constexpr u32 kMostChoices = 3;
  if (option.inputs.size() != dimensions + 1) return {};
  std::vector<LinearOption> pieces;
  for (u32 choices = 0; pieces.size() < 1U << choices;) {
    Lineariser piece{.variable = option.inputs.back(), .sides = static_cast<u32>(pieces.size())};
    LinearOption& found = pieces.emplace_back();
    if (!option.condition.empty()) piece.add_condition(option.condition);
    std::vector<Expression> entries;
    for (const OptionPart& part : option.parts) {
      found.is_nim_heap.push_back(part.is_nim_heap);
      for (const Expression& entry : part.entries) entries.push_back(piece.linear(entry));
    }
    choices = piece.choices;
    if (!piece.is_linear || choices > kMostChoices) return {};
    found.first_entry = piece.limits.size();
    std::ranges::move(entries, std::back_inserter(piece.limits));
    try {
      for (const ExpressionView limit : piece.limits) {
        found.formulas.push_back(compile_formula(
            std::array{limit}, std::bind_front(&PositionRule::Option::input_of, &option)));
      }
    } catch (const BadExpression&) {
      return {};  // a difference of two sides is nested one level deeper than either
    }
  }
  return pieces;
}

bool LinearOption::find_run(std::span<const cpu::Values* const> values, std::size_t i,
                            const Vec& box, OptionKeys::Run& run) const {
  const auto line_of = [&](const cpu::Values* column) {
    const i64* two = column->narrow() + 2 * i;
    return std::pair{two[0], two[1] - two[0]};
  };
  // The members are those from `low` to `high`, counted from the variable's first value.
  i64 low = 0;
  i64 high = std::numeric_limits<i64>::max();
  for (const cpu::Values* column : values) {
    const auto [start, slope] = line_of(column);
    if (start < 0 && slope <= 0) high = -1;
    if (start < 0 && slope > 0) low = std::max(low, (-start - 1) / slope + 1);
    if (start >= 0 && slope < 0) high = std::min(high, slope == -1 ? start : start / -slope);
  }
  run = {};
  if (low > high) return true;
  if (static_cast<u64>(high - low) >= CompiledOption::kMostMembers) return false;
  run.count = static_cast<u64>(high - low + 1);
  auto entry = values.subspan(first_entry).begin();
  for (std::size_t part = 0; part < is_nim_heap.size(); ++part) {
    u64 first = 0;
    u64& step = run.steps.at(part);
    for (const i64 side : Store::box_of_part(is_nim_heap[part], box)) {
      const auto [start, slope] = line_of(*entry++);
      if (start + i128{slope} * (slope > 0 ? high : low) >= side) return false;
      first = first * static_cast<u64>(side) + static_cast<u64>(start + i128{slope} * low);
      step = step * static_cast<u64>(side) + static_cast<u64>(slope);
    }
    first = run.firsts.at(part) = first + (is_nim_heap[part] ? kValues : Store::kFirstCell);
    run.greatest = std::max({run.greatest, first, first + step * (run.count - 1)});
  }
  return true;
}

}  // namespace nimbit::general
