#include "host/games/rules/position_rule.hpp"

#include <fmt/ranges.h>

#include "host/base/numbers.hpp"
#include "host/games/rules/families.hpp"
#include "host/games/rules/notation.hpp"
#include "host/rows/formulas.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit {
namespace {

using RuleOption = PositionRule::Option;

bool names_any(ExpressionView expression, std::span<const std::string> names) {
  return std::ranges::any_of(expression, [&](const ExpressionNode& node) {
    return std::ranges::count(names, node.name) > 0;
  });
}

// Calls visit(expression) for each entry of the option, and for its condition.
template <class AnyOption, class Visit>
void for_each_expression(AnyOption& option, Visit visit) {
  for (auto& part : option.parts) std::ranges::for_each(part.entries, visit);
  visit(option.condition);
}

// In (k : n-3<=k<n) the variable stands for a heap, so its author may well mean k = 0 too.
void refuse_unclear_heap(const RuleOption& option, ExpressionView comparison,
                         std::size_t dimensions, ExpressionView own_comparisons) {
  const auto [left, right] = operands(comparison);
  const Operation operation = comparison.back().operation;
  const std::string& name = (operation <= Operation::kAtMost ? right : left).back().name;
  const u32 input = option.input_of(name);
  if (input < dimensions || input == option.inputs.size() || names_any(own_comparisons, {&name, 1}))
    return;
  bool is_only_a_heap = true;
  for (const OptionPart& part : option.parts) {
    for (const Expression& entry : part.entries)
      is_only_a_heap = is_only_a_heap && (entry.size() == 1 || !names_any(entry, {&name, 1}));
  }
  std::vector<Interval> values(option.inputs.size(), {.low = 0});
  values[input].high = 0;
  const Formula holds =
      compile_formula(std::array{comparison}, std::bind_front(&RuleOption::input_of, &option));
  if (!is_only_a_heap || bounds_of(holds, values).is_zero()) return;
  throw BadExpression(fmt::format(
      "does not say whether {0} runs from 0 or from 1; add {0}>=0 or {0}>=1 to its condition",
      name));
}

// Only a comparison that names no entry of the position can let a variable start at 0.
void set_starts(RuleOption& option, std::span<const std::string> position) {
  Expression own;
  std::vector<ExpressionView> others;
  for (std::size_t i = 0; i < option.condition.size(); ++i) {
    const ExpressionNode& node = option.condition[i];
    if (node.operation < Operation::kEqual || node.operation > Operation::kAtLeast) continue;
    const auto comparison = ExpressionView(option.condition).first(i + 1).last(node.size);
    if (!names_any(comparison, position)) {
      own.insert(own.end(), comparison.begin(), comparison.end());
    } else if (node.operation >= Operation::kLess) {
      others.push_back(comparison);
    }
  }
  const auto variables = std::span(option.inputs).subspan(position.size());
  option.starts = starts_of(fmt::to_string(fmt::join(variables, "")), own);
  for (const ExpressionView comparison : others)
    refuse_unclear_heap(option, comparison, position.size(), own);
}

RuleOption option_of(const Item& item, const std::vector<std::string>& position) {
  RuleOption option{
      .text = item.text, .parts = item.parts, .condition = item.condition, .inputs = position};
  if (item.text.size() > RowExpression::kLongest)
    throw BadExpression(
        fmt::format("has an option of over {} characters", RowExpression::kLongest));
  if (item.parts.size() > PositionRule::kMostParts)
    throw BadExpression("has a sum of over two parts, which is the limit");
  for (const OptionPart& part : item.parts) {
    if (part.entries.size() == (part.is_nim_heap ? 1 : position.size())) continue;
    throw BadExpression(fmt::format("mixes dimensions: the option {} has {}, and {} has {}",
                                    in_quotes(item.text), part.entries.size(),
                                    part.is_nim_heap ? "a Nim heap" : "the position",
                                    part.is_nim_heap ? 1 : position.size()));
  }
  // Compiling also finds what is past the limits of a formula.
  for_each_expression(option, [&](ExpressionView expression) {
    compile_formula(std::array{expression}, [&](const std::string& name) {
      if (option.input_of(name) == option.inputs.size()) option.inputs.push_back(name);
      return option.input_of(name);
    });
  });
  if (option.inputs.size() > position.size() + GeneralFamily::kMostVariables)
    throw BadExpression("has a fourth variable in a family; the limit is 3");
  set_starts(option, position);
  return option;
}

// The entry with a minus sign, and with 0 in the place of the name that its sum begins with.
std::optional<Expression> amount_taken(Expression entry, const std::string& name) {
  ExpressionView first_term = entry;
  while (first_term.back().operation == Operation::kAdd ||
         first_term.back().operation == Operation::kSubtract)
    first_term = operands(first_term).first;
  if (first_term.back().name != name) return std::nullopt;
  entry.front() = {.operation = Operation::kNumber};
  entry.push_back({.operation = Operation::kNegate, .size = entry.back().size + 1});
  return entry;
}

}  // namespace

bool PositionRule::adds_values() const {
  return std::ranges::any_of(options, [](const RuleOption& option) {
    return option.parts.size() > 1 || option.parts[0].is_nim_heap;
  });
}

PositionRule parse_position_rule(
    std::string_view text, const std::function<std::optional<u64>(const std::string&)>& parameter) {
  constexpr std::size_t kMostOptions = 1 << 10;
  std::vector<std::string> position;
  const auto value_of = [&](const std::string& name) {
    const auto value = parameter ? parameter(name) : std::nullopt;
    if (value || is_variable(name) || std::ranges::count(position, name) > 0) return value;
    throw BadExpression(
        fmt::format("has the unknown name {}; its options may name {}, and the variables i, j, k "
                    "and l",
                    name, fmt::join(position, ", ")));
  };
  try {
    const std::vector<Item> items = parse_rule(
        text,
        {.has_names = true, .is_word = [](const auto&) { return false; }, .value_of = value_of},
        position);
    if (position.size() > WrittenRules::kMostDimensions || items.size() > kMostOptions) {
      throw BadExpression(fmt::format("is past the limits of {} heaps and {} written options",
                                      WrittenRules::kMostDimensions, kMostOptions));
    }
    for (const std::string& name : position) {
      if (std::ranges::count(position, name) > 1 || (parameter && parameter(name)))
        throw BadExpression(fmt::format("gives the name {} two meanings", name));
      if (name[0] == 'e' && (name.size() == 1 || is_digit(name[1])))
        throw BadExpression(fmt::format("calls a heap {}, but 2e+1 and 2e1 are numbers", name));
    }
    PositionRule rule{.dimensions = position.size(),
                      .text = fmt::format("({})->", fmt::join(position, ","))};
    for (const Item& item : items) {
      rule.options.push_back(option_of(item, position));
      rule.text += '(' + item.text + ')';
    }
    return rule;
  } catch (const BadExpression& error) {
    throw Refusal(fmt::format("the game {} {}", in_quotes(text), error.what()));
  }
}

std::optional<Item> as_move(const PositionRule& rule, const RuleOption& option) {
  const auto position = std::span(option.inputs).first(rule.dimensions);
  if (rule.adds_values() || names_any(option.condition, position)) return std::nullopt;
  Item move;
  move.text = option.text;
  move.condition = option.condition;
  for (const Expression& entry : option.parts[0].entries) {
    const auto amount = amount_taken(entry, position[move.entries.size()]);
    if (!amount || names_any(*amount, position)) return std::nullopt;
    move.entries.push_back({*amount});
  }
  return move;
}

PositionRule side_by_side(const PositionRule& rule, std::size_t copies) {
  NIMBIT_ASSERT(!rule.adds_values());
  PositionRule sum{.dimensions = copies * rule.dimensions};
  for (std::size_t first = 0; first < sum.dimensions; first += rule.dimensions) {
    for (RuleOption option : rule.options) {
      // Each entry of another copy stays as it is, under a name that no user can write.
      for (std::size_t axis = 0; axis < sum.dimensions; ++axis) {
        if (axis >= first && axis < first + rule.dimensions) continue;
        const auto place = static_cast<i64>(axis);
        const std::string name = fmt::format("entry {}", axis + 1);
        option.inputs.insert(option.inputs.begin() + place, name);
        std::vector<Expression>& entries = option.parts[0].entries;
        entries.insert(entries.begin() + place, {{.operation = Operation::kName, .name = name}});
      }
      sum.options.push_back(std::move(option));
    }
  }
  return sum;
}

}  // namespace nimbit
