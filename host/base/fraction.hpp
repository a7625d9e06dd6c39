// Turns arithmetic on fractions into expressions on whole numbers, so that no back end has to know
// fractions: a/b == c becomes a == c*b. Fractions are not reduced, and a denominator of 0 still
// fails as a division by zero.
#pragma once

#include "host/base/expression.hpp"

namespace nimbit {

struct Fraction {
  Expression numerator;
  Expression denominator{};  // empty for a whole number
  bool has_positive_denominator = true;
};

// The expression for a place that needs a whole number. It fails where the fraction is not one.
Expression as_whole(Fraction fraction);

// The result of an operation on fractions. An operation with one operand takes `a`. The exponent of
// a power, and the operands of %, !, &&, || and most functions, have to be whole numbers.
Fraction combine(Operation operation, Fraction a, Fraction b = {});

// The result of kIf, whose sides may be fractions, or of a function whose first operand is a base.
Fraction combine(Operation operation, std::vector<Fraction> operands);

}  // namespace nimbit
