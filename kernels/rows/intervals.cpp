#include "kernels/rows/intervals.hpp"

#include <algorithm>
#include <array>

namespace nimbit {
namespace {

using enum Operation;

constexpr i128 kInfinite = Interval::kInfinite;

// A lower end is never +infinity, nor an upper one -infinity.
Interval hull(std::initializer_list<i128> ends) {
  return {std::clamp(std::min(ends), -kInfinite, kInfinite - 1),
          std::clamp(std::max(ends), 1 - kInfinite, kInfinite)};
}

i128 or_infinite(i128 result, bool is_negative) {
  return result != kFailure ? result : is_negative ? -kInfinite : kInfinite;
}

Interval negative(Interval a) { return {-a.high, -a.low}; }

Interval sum(Interval a, Interval b) {
  return hull({std::min(a.low, b.low) == -kInfinite ? -kInfinite : a.low + b.low,
               std::max(a.high, b.high) == kInfinite ? kInfinite : a.high + b.high});
}

// For an operation that only rises or only falls with each operand.
template <class Corner>
Interval at_corners(Interval a, Interval b, Corner corner) {
  return hull(
      {corner(a.low, b.low), corner(a.low, b.high), corner(a.high, b.low), corner(a.high, b.high)});
}

Interval product(Interval a, Interval b) {
  return at_corners(a, b,
                    [](i128 x, i128 y) { return or_infinite(checked_product(x, y), (x ^ y) < 0); });
}

Interval absolute(Interval a) {
  return {std::max<i128>({a.low, -a.high, 0}), std::max(a.high, -a.low)};
}

Interval either_sign(Interval size) { return {-size.high, size.high}; }

Interval quotient(Interval a, Interval b) {
  if (b.low < 0) return either_sign(absolute(a));
  // A division by 0 is a failure.
  b = {std::max<i128>(b.low, 1), std::max<i128>(b.high, 1)};
  return at_corners(a, b, [](i128 x, i128 y) -> i128 {
    if (y == kInfinite) return x < 0 ? -1 : 0;
    return size_of(x) == kInfinite ? x : floor_quotient(x, y);
  });
}

Interval power(Interval a, Interval b) {
  if (b.low < 0) return {};
  if (a.low < 0) return either_sign(power(absolute(a), b));
  const auto corner = [](i128 x, i128 y) { return or_infinite(checked_power(x, y), false); };
  return hull({a.low == 0 ? 0 : corner(a.low, b.low), corner(std::max<i128>(a.high, 1), b.high)});
}

Interval truth(bool surely, bool surely_not) { return {surely ? 1 : 0, surely_not ? 0 : 1}; }

Interval either(Interval condition, Interval if_true, Interval if_false) {
  if (condition.lacks_zero()) return if_true;
  return condition.is_zero() ? if_false
                             : hull({if_true.low, if_true.high, if_false.low, if_false.high});
}

// `a` is the first operand, and `b` the last.
Interval bound(Operation operation, Interval a, Interval b) {
  const auto is_exact = [](Interval x) { return x.low == x.high; };
  if (is_exact(a) && is_exact(b) && !is_costly(operation)) {
    if (const i128 exact = apply(operation, a.low, b.low); exact != kFailure) return hull({exact});
  }
  switch (operation) {
    case kNegate:
      return negative(a);
    case kNot:
      return truth(a.is_zero(), a.lacks_zero());
    case kAbs:
      return absolute(a);
    case kSign:
      return {a.low >= 0 ? 1 : -1, a.high < 0 ? -1 : 1};
    case kIsqrt:
      return {floor_root(size_of(std::max<i128>(a.low, 0))),
              a.high == kInfinite ? kInfinite : floor_root(size_of(a.high))};
    case kIsSquare:
    case kIsPrime:
      return {0, 1};
    case kPhi:
    case kLambda:
      return {1, std::max<i128>(a.high, 1)};
    case kOmega:
    case kValuation:
      return {0, 127};
    case kKronecker:
      return {-1, 1};
    case kXor:
      if (a.low < 0 || b.low < 0) return either_sign(sum(absolute(a), absolute(b)));
      return {std::max<i128>({sum(a, negative(b)).low, sum(b, negative(a)).low, 0}),
              sum(a, b).high};
    case kOrder:
    case kIndex:
    case kPowerMod:
      return {0, absolute(b).high};
    case kPowerModSquare:
      return {0, product(absolute(b), absolute(b)).high};
    case kAdd:
      return sum(a, b);
    case kSubtract:
      return sum(a, negative(b));
    case kMultiply:
      return product(a, b);
    case kDivide:
    case kFloorDivide:
      return quotient(a, b);
    case kModulo:
      return {std::min<i128>(b.low, 0), std::max<i128>(b.high, 0)};
    case kPower:
      return power(a, b);
    case kEqual:
      return truth(false, a.high < b.low || b.high < a.low);
    case kUnequal:
      return truth(a.high < b.low || b.high < a.low, false);
    case kLess:
      return truth(a.high < b.low, a.low >= b.high);
    case kAtMost:
      return truth(a.high <= b.low, a.low > b.high);
    case kGreater:
      return truth(a.low > b.high, a.high <= b.low);
    case kAtLeast:
      return truth(a.low >= b.high, a.high < b.low);
    case kAnd:
      return truth(a.lacks_zero() && b.lacks_zero(), a.is_zero() || b.is_zero());
    case kOr:
      return truth(a.lacks_zero() || b.lacks_zero(), a.is_zero() && b.is_zero());
    case kGcd:
      return {0, std::max(absolute(a).high, absolute(b).high)};
    case kLcm:
      return {a.lacks_zero() && b.lacks_zero() ? std::max(absolute(a).low, absolute(b).low) : 0,
              product(absolute(a), absolute(b)).high};
    case kMin:
      return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case kMax:
      return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case kNumber:
    case kName:
    case kIf:
      break;
  }
  return {};
}

Interval follow_steps(const Formula& formula, std::span<const Interval> inputs,
                      bool trusts_quotients) {
  std::array<Interval, Formula::kDeepestStack> stack;
  std::size_t depth = 0;
  for (const FormulaStep& step : formula.steps) {
    const u32 operands = operands_of(step.operation);
    depth += 1 - std::size_t{operands};
    Interval& top = stack.at(depth - 1);
    if (step.operation == kNumber) top = step.number == kFailure ? Interval{} : hull({step.number});
    if (step.operation == kName) top = inputs[step.input];
    if (step.operation == kIf) {
      top = either(top, stack.at(depth), stack.at(depth + 1));
    } else if (operands > 0) {
      top = bound(step.operation, top, stack.at(depth + operands - 2));
    }
    if (step.operation == kDivide && !trusts_quotients) top = {};
  }
  return stack[0];
}

}  // namespace

Interval bounds_of(const Formula& formula, std::span<const Interval> inputs) {
  return follow_steps(formula, inputs, true);
}

Interval bounds_of_condition(const Formula& condition, std::span<const Interval> inputs) {
  return follow_steps(condition, inputs, false);
}

}  // namespace nimbit
