#include "host/rows/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kMostBits = 1 << 10;
constexpr u64 kMostMarks = 1'000'000;

// Adds a step, and does the arithmetic on plain numbers at once.
void add_step(std::vector<FormulaStep>& steps, FormulaStep step) {
  const u32 count = operands_of(step.operation);
  const auto given = std::span(steps).last(count);
  if (count > 0 &&
      std::ranges::count(given, Operation::kNumber, &FormulaStep::operation) == count) {
    step = {Operation::kNumber, 0,
            apply(step.operation, given.front().number, given.back().number)};
    steps.resize(steps.size() - count);
  }
  steps.push_back(step);
}

// The product "2 e+3" gets its sign, since "2e+3" is a number.
std::string without_spaces(std::string_view text) {
  std::string kept;
  bool spaced = false;
  for (const char symbol : text) {
    if (spaced && !kept.empty() && is_digit(kept.back()) && (symbol == 'e' || symbol == 'E'))
      kept += '*';
    spaced = symbol <= ' ';
    if (!spaced) kept += symbol;
  }
  return kept;
}

std::vector<u64> marks_of(const RowExpression& rule, u64 first, u64 last) {
  std::vector<u64> marks;
  mpz_class before;
  for (u64 n = 0; n <= kMostMarks; ++n) {
    mpz_class mark;
    try {
      mark = evaluate(rule.nodes(), row_arithmetic([&](const std::string& name) {
                        if (name != "n") rule.refuse("has a name other than n");
                        return mpz_class(n);
                      }));
    } catch (const BadExpression& error) {
      rule.refuse(fmt::format("{}, at n = {}", error.what(), n));
    }
    if (mark > last) return marks;
    if (n > 0 && mark <= before)
      rule.refuse(fmt::format("does not rise from n = {} to {}", n - 1, n));
    if (mark >= first) marks.push_back(mark.get_ui());
    before = mark;
  }
  rule.refuse("is still inside the range at n = 10^6, which is the limit");
}

}  // namespace

RowExpression::RowExpression(std::string_view text, std::string_view what)
    : what_(what), text_(text) {
  if (text.size() > kLongest) refuse(fmt::format("is longer than {} characters", kLongest));
  try {
    nodes_ = parse_expression(text, kMostBits);
  } catch (const BadExpression& error) {
    refuse(error.what());
  }
  text_ = without_spaces(text);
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
  Formula formula{text_, {}};
  for (const ExpressionView& part : parts) {
    for (const ExpressionNode& node : part) {
      if (abs(node.number) > to_long(kLargestValue))
        refuse("has a number past the limit of 2^127-1");
      add_step(formula.steps,
               {node.operation, node.operation == Operation::kName ? input_of(node.name) : 0,
                to_wide(node.number)});
    }
    if (&part != parts.data()) add_step(formula.steps, {Operation::kAnd});
  }
  u32 depth = 0;
  for (const FormulaStep& step : formula.steps) {
    if ((depth += 1 - operands_of(step.operation)) > Formula::kDeepestStack)
      refuse(fmt::format("is nested too deeply; at most {} values may wait at once",
                         Formula::kDeepestStack));
  }
  return formula;
}

std::vector<u64> parse_marks(std::string_view text, u64 first, u64 last) {
  constexpr std::string_view kWhat = "`count-at`";
  const std::vector<std::string_view> items = split_expressions(text);
  std::vector<u64> marks;
  if (items.size() == 1 && std::ranges::count(RowExpression(text, kWhat).nodes(), Operation::kName,
                                              &ExpressionNode::operation) > 0) {
    marks = marks_of(RowExpression(text, kWhat), first, last);
    if (marks.empty()) RowExpression(text, kWhat).refuse("has no value in the range");
    return marks;
  }
  for (const std::string_view item : items) {
    if (has_leading_zero(item))
      throw Refusal(fmt::format("{} {} has a leading zero", kWhat, in_quotes(item)),
                    "leave out separators of thousands");
    marks.push_back(parse_number(item, kWhat, {first, last}));
  }
  std::ranges::sort(marks);
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
  return marks;
}

}  // namespace nimbit
