#include "host/base/fraction.hpp"

namespace nimbit {
namespace {

Expression followed(Expression a, const Expression& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Expression or_one(const Expression& denominator) {
  return denominator.empty() ? Expression{{.operation = Operation::kNumber, .number = 1}}
                             : denominator;
}

// `a` and `b` hold all the operands.
Expression joined(Operation operation, Expression a, const Expression& b = {}) {
  a = followed(std::move(a), b);
  a.push_back({operation, static_cast<u32>(a.size() + 1)});
  return a;
}

// An empty factor stands for 1.
Expression times(Expression a, const Expression& b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  return joined(Operation::kMultiply, std::move(a), b);
}

// Moves the sign of the denominator to the numerator, which then fails if the denominator is 0.
void make_denominator_positive(Fraction& x) {
  if (x.has_positive_denominator) return;
  x.numerator = times(std::move(x.numerator), joined(Operation::kSign, x.denominator));
  x.denominator = joined(Operation::kAbs, std::move(x.denominator));
  x.has_positive_denominator = true;
}

}  // namespace

Expression as_whole(Fraction fraction) {
  if (fraction.denominator.empty()) return std::move(fraction.numerator);
  return joined(Operation::kDivide, std::move(fraction.numerator), fraction.denominator);
}

Fraction combine(Operation operation, Fraction a, Fraction b) {
  using enum Operation;
  // Applies the operation to the numerators that the operands have over a common denominator.
  const auto on_numerators = [&] {
    make_denominator_positive(a);
    make_denominator_positive(b);
    Expression right;
    if (operands_of(operation) == 2) right = times(std::move(b.numerator), a.denominator);
    return joined(operation, times(std::move(a.numerator), b.denominator), right);
  };
  switch (operation) {
    case kNegate:
    case kAbs:
    case kAdd:
    case kSubtract:
    case kMin:
    case kMax: {
      Expression numerator = on_numerators();
      return {std::move(numerator), times(std::move(a.denominator), b.denominator)};
    }
    case kFloorDivide:
    case kEqual:
    case kUnequal:
    case kLess:
    case kAtMost:
    case kGreater:
    case kAtLeast:
      return {on_numerators()};
    case kMultiply:
      return {times(std::move(a.numerator), b.numerator),
              times(std::move(a.denominator), b.denominator),
              a.has_positive_denominator && b.has_positive_denominator};
    case kDivide:
      make_denominator_positive(b);
      return {times(std::move(a.numerator), b.denominator),
              times(std::move(a.denominator), b.numerator),
              a.has_positive_denominator && b.numerator.back().number > 0};
    case kPower: {
      make_denominator_positive(a);
      const Expression exponent = as_whole(std::move(b));
      if (!a.denominator.empty())
        a.denominator = joined(kPower, std::move(a.denominator), exponent);
      return {joined(kPower, std::move(a.numerator), exponent), std::move(a.denominator)};
    }
    default:
      return {joined(operation, as_whole(std::move(a)), as_whole(std::move(b)))};
  }
}

Fraction combine(Operation operation, std::vector<Fraction> operands) {
  if (operation != Operation::kIf) {
    make_denominator_positive(operands[0]);
    Expression all = followed(std::move(operands[0].numerator), or_one(operands[0].denominator));
    for (Fraction& whole : std::span(operands).subspan(1))
      all = followed(std::move(all), as_whole(std::move(whole)));
    return {joined(operation, std::move(all))};
  }
  const Expression condition = as_whole(std::move(operands[0]));
  const Fraction& a = operands[1];
  const Fraction& b = operands[2];
  Fraction result{
      .numerator = joined(operation, followed(condition, a.numerator), b.numerator),
      .has_positive_denominator = a.has_positive_denominator && b.has_positive_denominator};
  if (!a.denominator.empty() || !b.denominator.empty()) {
    result.denominator =
        joined(operation, followed(condition, or_one(a.denominator)), or_one(b.denominator));
  }
  return result;
}

}  // namespace nimbit
