#include "host/rows/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "kernels/rows/cpu/evaluator.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kMostBits = 1 << 10;
constexpr u64 kMostMarks = 1'000'000;

// Adds a step, and does the arithmetic on plain numbers at once.
void add_step(std::vector<FormulaStep>& steps, FormulaStep step) {
  using enum Operation;
  if (step.operation == kPowerMod && steps.back().operation == kPower &&
      is_number(operand_of(FormulaView(steps), 1), 2)) {
    step.operation = kPowerModSquare;
    steps.resize(steps.size() - 2);
  }
  const u32 count = operands_of(step.operation);
  for (u32 i = 0; i < count; ++i) step.size += steps[steps.size() - step.size].size;
  const auto given = std::span(steps).last(count);
  if (count > 0 && std::ranges::count(given, kNumber, &FormulaStep::operation) == count) {
    const auto number = [&](u32 i) { return i < count ? given[i].number : 0; };
    const Operands operands{.a = number(0), .b = number(1), .c = number(2), .d = number(3)};
    step = {.operation = kNumber, .number = cpu::apply_to_row(step.operation, operands)};
    steps.resize(steps.size() - count);
  }
  steps.push_back(step);
}

// The value of a part without names, if it exists and lies within the limit of values.
std::optional<mpz_class> constant_of(ExpressionView part, const Arithmetic& arithmetic) {
  try {
    const mpz_class value = evaluate(part, arithmetic);
    return abs(value) >> 127 == 0 ? std::optional(value) : std::nullopt;
  } catch (const BadExpression&) {
    return std::nullopt;
  }
}

// Replaces each constant that only overflows on the way, as 2^127-1 does, with its value.
Expression with_large_constants(const Expression& nodes) {
  Expression result;
  for (ExpressionNode node : nodes) {
    node.size = 1;
    for (u32 i = 0; i < operands_of(node.operation); ++i)
      node.size += result[result.size() - node.size].size;
    result.push_back(node);
    const ExpressionView part = ExpressionView(result).last(node.size);
    if (node.size == 1 || has_names(part) || constant_of(part, row_arithmetic({}))) continue;
    if (const auto value = constant_of(part, {.most_bits = kMostBits})) {
      result.resize(result.size() - node.size);
      result.push_back({.operation = Operation::kNumber, .number = *value});
    }
  }
  return result;
}

std::vector<u64> marks_of(const RowExpression& rule, u64 first, u64 last) {
  constexpr std::size_t kAtOnce = 256;
  const Formula formula = rule.compile(std::array{rule.nodes()}, [&](const std::string& name) {
    if (name != "n") rule.refuse("has a name other than n");
    return u32{0};
  });
  cpu::Evaluator evaluator;
  cpu::Values values;
  std::vector<u64> marks;
  i128 before = kFailure;
  for (u64 n = 0; n <= kMostMarks; ++n) {
    if (n % kAtOnce == 0) {
      values = evaluator.run(formula.steps, kAtOnce, [n](u32, cpu::RowList rows, cpu::Values& out) {
        out.generate(rows.size(), [&](std::size_t i) { return n + rows[i]; });
      });
    }
    i128 mark = values[n % kAtOnce];
    try {
      // The exact arithmetic names the cause of a failure.
      if (mark == kFailure)
        mark = to_wide(evaluate(rule.nodes(), row_arithmetic([n](auto&) { return mpz_class(n); })));
    } catch (const BadExpression& error) {
      rule.refuse(fmt::format("{}, at n = {}", error.what(), n));
    }
    if (mark > last) return marks;
    if (mark <= std::exchange(before, mark))
      rule.refuse(fmt::format("does not rise from n = {} to {}", n - 1, n));
    if (mark >= first) marks.push_back(static_cast<u64>(mark));
  }
  rule.refuse("is still inside the range at n = 10^6, which is the limit");
}

}  // namespace

Formula compile_formula(std::span<const ExpressionView> parts,
                        const std::function<u32(const std::string&)>& input_of) {
  Formula formula;
  for (const ExpressionView& part : parts) {
    for (const ExpressionNode& node : part) {
      if (mpz_sizeinbase(node.number.get_mpz_t(), 2) > 127)
        throw BadExpression("has a number past the limit of 2^127-1");
      add_step(formula.steps,
               {node.operation, node.operation == Operation::kName ? input_of(node.name) : 0,
                to_wide(node.number)});
    }
    if (&part != parts.data()) add_step(formula.steps, {Operation::kAnd});
  }
  u32 depth = 0;
  for (const FormulaStep& step : formula.steps) {
    if ((depth += 1 - operands_of(step.operation)) <= Formula::kDeepestStack) continue;
    throw BadExpression(fmt::format("is nested too deeply; at most {} values may wait at once",
                                    Formula::kDeepestStack));
  }
  return formula;
}

RowExpression::RowExpression(std::string_view text, std::string_view what)
    : what_(what), text_(text) {
  if (text.size() > kLongest) refuse(fmt::format("is longer than {} characters", kLongest));
  try {
    nodes_ = with_large_constants(
        parse_expression(text, {.most_bits = kMostBits, .has_names = true}, &text_));
  } catch (const BadExpression& error) {
    refuse(error.what());
  }
}

void RowExpression::refuse(std::string_view problem) const {
  throw Refusal(fmt::format("{} {} {}", what_, in_quotes(text_), problem));
}

const std::string* RowExpression::name() const {
  return nodes_.back().operation == Operation::kName ? &nodes_.back().name : nullptr;
}

std::vector<ExpressionView> RowExpression::conditions() const {
  std::vector<ExpressionView> parts{nodes_};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    while (parts[i].back().operation == Operation::kAnd) {
      const auto [left, right] = operands(parts[i]);
      parts[i] = right;
      parts.insert(parts.begin() + static_cast<i64>(i), left);
    }
  }
  return parts;
}

Formula RowExpression::compile(std::span<const ExpressionView> parts,
                               const std::function<u32(const std::string&)>& input_of) const {
  try {
    return {text_, compile_formula(parts, input_of).steps};
  } catch (const BadExpression& error) {
    refuse(error.what());
  }
}

std::vector<u64> parse_marks(std::string_view text, u64 first, u64 last) {
  constexpr std::string_view kWhat = "`count-at`";
  if (split_expressions(text).size() == 1) {
    if (const RowExpression rule(text, kWhat); has_names(rule.nodes())) {
      std::vector<u64> marks = marks_of(rule, first, last);
      if (marks.empty()) rule.refuse("has no value in the range");
      return marks;
    }
  }
  std::vector<u64> marks = parse_numbers(text, kWhat, {first, last});
  std::ranges::sort(marks);
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
  return marks;
}

}  // namespace nimbit
