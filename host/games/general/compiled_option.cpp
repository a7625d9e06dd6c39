#include "host/games/general/compiled_option.hpp"

#include <cmath>

#include "host/base/numbers.hpp"
#include "host/games/general/options.hpp"
#include "host/rows/formulas.hpp"

namespace nimbit::general {
namespace {

constexpr i128 kLargestVariable = i128{1} << 61;

// Bounds take longer to find than this many members take to try.
constexpr i128 kFewMembers = 8;

bool is_unbounded(Interval range) { return range.high == Interval::kInfinite; }

// The longest range among the first `count`.
std::size_t longest_of(const Region& region, std::size_t count) {
  const auto length = [](Interval range) { return range.high - range.low; };
  const auto ranges = std::span(region).first(count);
  return static_cast<std::size_t>(std::ranges::max_element(ranges, {}, length) - ranges.begin());
}

}  // namespace

CompiledOption::CompiledOption(PositionRule::Option option, std::size_t heaps)
    : written(std::move(option)), dimensions(heaps) {
  const auto compile = [&](const Expression& expression) {
    return compile_formula(std::array{ExpressionView(expression)},
                           std::bind_front(&PositionRule::Option::input_of, &written));
  };
  if (Expression negated = written.condition; !negated.empty()) {
    negated.push_back({.operation = Operation::kNot, .size = negated.back().size + 1});
    guards.push_back(compile(negated));
  }
  for (const OptionPart& part : written.parts) {
    for (Expression entry : part.entries) {
      if (entry.back().operation == Operation::kDivide) {
        entry.back().operation = Operation::kModulo;
        guards.push_back(compile(entry));
        entry.back().operation = Operation::kFloorDivide;
      }
      entries.push_back(compile(entry));
    }
  }
}

Region CompiledOption::all_members(const Vec& least, const Vec& greatest) const {
  Region region(written.inputs.size());
  for (std::size_t input = 0; input < region.size(); ++input) {
    region[input] = input < dimensions ? Interval{.low = least[input], .high = greatest[input]}
                                       : Interval{.low = written.starts.at(input - dimensions)};
  }
  return region;
}

bool CompiledOption::is_empty(const Region& region) const {
  const auto forbids = [&](const Formula& guard) {
    return bounds_of_condition(guard, region).lacks_zero();
  };
  const auto is_negative = [&](const Formula& entry) { return bounds_of(entry, region).high < 0; };
  return std::ranges::any_of(guards, forbids) || std::ranges::any_of(entries, is_negative);
}

void CompiledOption::tighten_variable(Region& region, Interval& range) const {
  const Interval before = range;
  const auto ends_by = [&](i128 last) {
    range = {.low = last + 1, .high = before.high};
    return last >= before.high || is_empty(region);
  };
  i128 last = before.high;
  if (is_unbounded(before) && ends_by(kLargestVariable)) {
    for (last = before.low + kFewMembers - 1; !ends_by(last);)
      last = std::min(8 * last, kLargestVariable);
  }
  const auto is_worth_a_try = [&](i128 step) {
    return last <= kLargestVariable && step > std::max(kFewMembers / 2, (last - before.low) / 32);
  };
  for (i128 step = (last - before.low) / 2; is_worth_a_try(step); step /= 2)
    last -= ends_by(last - step) ? step : 0;
  range = {.low = before.low, .high = last};
}

double CompiledOption::tighten(Region& region) const {
  if (is_empty(region)) return 0;
  const auto variables = std::span(region).subspan(dimensions);
  double members = HUGE_VAL;
  // A bound on one variable may give another its bound.
  for (std::size_t round = 0; round < variables.size() && std::isinf(members); ++round) {
    members = 1;
    for (Interval& range : variables) {
      tighten_variable(region, range);
      members *= is_unbounded(range) ? HUGE_VAL : static_cast<double>(range.high - range.low + 1);
    }
  }
  return variables.empty() ? 1 : members;
}

void CompiledOption::refuse(const Region& region, std::string_view problem,
                            const std::string& hint) const {
  std::vector<std::string> values;
  for (std::size_t input = 0; input < region.size(); ++input) {
    if (region[input].low == region[input].high)
      values.push_back(fmt::format("{} = {}", written.inputs[input], region[input].low));
  }
  throw BadRule(fmt::format("at {}, the option {} {}", fmt::join(values, ", "),
                            in_quotes(written.text), problem),
                hint);
}

void CompiledOption::refuse_unbounded(const Region& region) const {
  refuse(region,
         fmt::format("has no bound on {} that nimbit can find",
                     written.inputs[longest_of(region, region.size())]),
         "bound it in the condition");
}

u64 most_options(const PositionRule& rule, const Vec& box) {
  u64 sum = 0;
  for (const PositionRule::Option& written : rule.options) {
    const CompiledOption option(written, rule.dimensions);
    double most = 0;
    // In Euclid's game no bound holds for a range of positions that has both y = 0 and y > 0.
    for (std::vector<Region> stack{option.all_members(Vec(box.size()), corner_of(box))};
         !stack.empty();) {
      Region region = std::move(stack.back());
      stack.pop_back();
      if (const double members = option.tighten(region); !std::isinf(members)) {
        most = std::clamp<double>(members, most, CompiledOption::kMostMembers);
        continue;
      }
      const std::size_t axis = longest_of(region, rule.dimensions);
      const auto [low, high] = region[axis];
      if (low == high) option.refuse_unbounded(region);
      stack.emplace_back(region)[axis].low = (low + high) / 2 + 1;
      stack.emplace_back(region)[axis].high = (low + high) / 2;
    }
    sum += static_cast<u64>(most);
  }
  return std::clamp<u64>(sum, 1, kMaxU32 - kValues);
}

}  // namespace nimbit::general
