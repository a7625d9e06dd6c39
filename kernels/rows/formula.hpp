// A *formula* is an expression in the columns of a row, compiled to steps for a stack machine. Its
// values have a sign and 127 bits. The one number left over marks a failure, such as an overflow or
// a division by zero, and spreads to the result as a NaN does.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "kernels/base/operations.hpp"
#include "kernels/numbers/factor.hpp"

namespace nimbit {

inline constexpr i128 kLargestValue = static_cast<i128>(~u128{0} >> 1);
inline constexpr i128 kFailure = -kLargestValue - 1;

struct FormulaStep {
  Operation operation;
  u32 input = 0;    // for a name: which column it reads
  i128 number = 0;  // for a number
};

struct Formula {
  static constexpr u32 kDeepestStack = 16;

  std::string text;  // as the user wrote it, without spaces
  std::vector<FormulaStep>
      steps;  // each takes its operands from the stack, and puts its result there
};

NIMBIT_HD inline u128 size_of(i128 x) { return static_cast<u128>(x < 0 ? -x : x); }

// Wide division is many times as slow as the others.
NIMBIT_HD inline u128 divide_sizes(u128 a, u128 b) {
  if (high_word(a | b) != 0) return a / b;
  const u64 divisor = low_word(b);
  return (divisor & (divisor - 1)) == 0 ? low_word(a) >> lowest_bit(divisor)
                                        : divide_words(low_word(a), divisor);
}

NIMBIT_HD inline i128 checked_sum(i128 a, i128 b) {
  const auto sum = static_cast<i128>(static_cast<u128>(a) + static_cast<u128>(b));
  return ((a ^ sum) & (b ^ sum)) < 0 ? kFailure : sum;
}

NIMBIT_HD inline i128 checked_product(i128 a, i128 b) {
  const u128 small = lesser(size_of(a), size_of(b));
  const u128 large = greater(size_of(a), size_of(b));
  const u128 low = u128{low_word(small)} * low_word(large);
  const u128 high = u128{low_word(small)} * high_word(large) + high_word(low);
  if (high_word(small) != 0 || high >> 63 != 0) return kFailure;
  const auto size = static_cast<i128>(join_words(low_word(high), low_word(low)));
  return (a ^ b) < 0 ? -size : size;
}

NIMBIT_HD inline i128 floor_quotient(i128 a, i128 b) {
  const u128 size = divide_sizes(size_of(a), size_of(b));
  if ((a ^ b) >= 0) return static_cast<i128>(size);
  return -static_cast<i128>(size) - (size * size_of(b) == size_of(a) ? 0 : 1);
}

// The result of kDivide, kFloorDivide or kModulo.
NIMBIT_HD inline i128 checked_division(Operation operation, i128 a, i128 b) {
  if (b == 0) return kFailure;
  const i128 quotient = floor_quotient(a, b);
  const auto remainder =
      static_cast<i128>(static_cast<u128>(a) - static_cast<u128>(quotient) * static_cast<u128>(b));
  if (operation == Operation::kModulo) return remainder;
  return operation == Operation::kDivide && remainder != 0 ? kFailure : quotient;
}

NIMBIT_HD inline i128 checked_power(i128 base, i128 exponent) {
  if (exponent < 0) return kFailure;
  i128 power = 1;
  for (; exponent > 0; exponent >>= 1) {
    if (base == kFailure) return kFailure;
    if ((exponent & 1) != 0) power = checked_product(power, base);
    if (power == kFailure) return kFailure;
    base = checked_product(base, base);
  }
  return power;
}

NIMBIT_HD inline i128 common_divisor(i128 x, i128 y) {
  u128 a = size_of(x);
  for (u128 b = size_of(y); b != 0;) {
    const u128 rest = a - divide_sizes(a, b) * b;
    a = b;
    b = rest;
  }
  return static_cast<i128>(a);
}

// A double gives the first 52 bits, and one step of Newton's method the rest.
NIMBIT_HD inline i128 floor_root(u128 x) {
  const double near = static_cast<double>(high_word(x)) * 0x1p64 + static_cast<double>(low_word(x));
  u128 root = static_cast<u64>(std::sqrt(near));
  if (high_word(x) != 0) root = (root + x / root) / 2;
  while (root * root > x) --root;
  while ((root + 1) * (root + 1) <= x) ++root;
  return static_cast<i128>(root);
}

NIMBIT_HD inline i128 primality(i128 x) {
  if (x > kMaxU64) return kFailure;
  return x == 2 || (x > 2 && (x & 1) == 1 && is_odd_prime(static_cast<u64>(x))) ? 1 : 0;
}

// An operation with one operand takes `a`, and is passed any `b` but a failure.
NIMBIT_HD inline i128 apply(Operation operation, i128 a, i128 b) {
  if (a == kFailure) return kFailure;
  if (operation == Operation::kAnd && a == 0) return 0;
  if (operation == Operation::kOr && a != 0) return 1;
  if (b == kFailure) return kFailure;
  const auto truth = [](bool holds) -> i128 { return holds ? 1 : 0; };
  switch (operation) {
    case Operation::kNegate:
      return -a;
    case Operation::kNot:
      return truth(a == 0);
    case Operation::kAbs:
      return a < 0 ? -a : a;
    case Operation::kSign:
      return a == 0 ? kFailure : a < 0 ? -1 : 1;
    case Operation::kIsqrt:
      return a < 0 ? kFailure : floor_root(size_of(a));
    case Operation::kIsPrime:
      return primality(a);
    case Operation::kAdd:
      return checked_sum(a, b);
    case Operation::kSubtract:
      return checked_sum(a, -b);
    case Operation::kMultiply:
      return checked_product(a, b);
    case Operation::kDivide:
    case Operation::kFloorDivide:
    case Operation::kModulo:
      return checked_division(operation, a, b);
    case Operation::kPower:
      return checked_power(a, b);
    case Operation::kEqual:
      return truth(a == b);
    case Operation::kUnequal:
      return truth(a != b);
    case Operation::kLess:
      return truth(a < b);
    case Operation::kAtMost:
      return truth(a <= b);
    case Operation::kGreater:
      return truth(a > b);
    case Operation::kAtLeast:
      return truth(a >= b);
    case Operation::kAnd:
    case Operation::kOr:
      return truth(b != 0);
    case Operation::kGcd:
      return common_divisor(a, b);
    case Operation::kLcm:
      if (a == 0 || b == 0) return 0;
      return checked_product(floor_quotient(a < 0 ? -a : a, common_divisor(a, b)), b < 0 ? -b : b);
    case Operation::kMin:
      return lesser(a, b);
    case Operation::kMax:
      return greater(a, b);
    case Operation::kNumber:
    case Operation::kName:
      break;
  }
  return a;
}

}  // namespace nimbit
