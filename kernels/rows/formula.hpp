// A *formula* is an expression in the columns of a row, compiled to steps for a stack machine. Its
// values have a sign and 127 bits. The one number left over marks a failure, such as an overflow or
// a division by zero, and spreads to the result as a NaN does.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "kernels/base/operations.hpp"
#include "kernels/numbers/base.hpp"

namespace nimbit {

inline constexpr i128 kLargestValue = static_cast<i128>(~u128{0} >> 1);
inline constexpr i128 kFailure = -kLargestValue - 1;

struct FormulaStep {
  Operation operation;
  u32 input = 0;    // for a name: which column it reads
  i128 number = 0;  // for a number
  u32 size = 1;     // the number of steps in the part that ends with this one
};

// The steps of a formula, or of one of its operands.
using FormulaView = std::span<const FormulaStep>;

inline bool is_number(FormulaView part, i128 number) {
  return part.back().operation == Operation::kNumber && part.back().number == number;
}

// The costly operations are in functions.hpp. Those of one *family* share their work.
NIMBIT_HD constexpr bool is_costly(Operation operation) {
  return (operation >= Operation::kIsPrime && operation <= Operation::kOmega) ||
         operation >= Operation::kOrder;
}

// The first operation of its family.
NIMBIT_HD constexpr Operation family_of(Operation costly) {
  if (costly <= Operation::kOmega) return lesser(costly, Operation::kPhi);
  return costly < Operation::kPowerMod ? Operation::kOrder : Operation::kPowerMod;
}

struct Formula {
  static constexpr u32 kDeepestStack = 16;

  std::string text;  // as the user wrote it, without spaces
  std::vector<FormulaStep>
      steps;  // each takes its operands from the stack, and puts its result there
};

// The operands of one operation. Those that it lacks are 0.
struct Operands {
  i128 a = 0;
  i128 b = 0;
  i128 c = 0;
  i128 d = 0;

  [[nodiscard]] NIMBIT_HD bool has_failure() const {
    return a == kFailure || b == kFailure || c == kFailure || d == kFailure;
  }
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

NIMBIT_HD inline i128 is_square(i128 x) {
  constexpr u64 kSquaresModulo64 = 0x0202'0212'0203'0213;
  if (x < 0 || (kSquaresModulo64 >> (low_word(size_of(x)) % 64) & 1) == 0) return 0;
  const i128 root = floor_root(size_of(x));
  return root * root == x ? 1 : 0;
}

NIMBIT_HD inline i128 valuation(i128 number, i128 factor) {
  if (number == 0 || size_of(factor) < 2) return kFailure;
  i128 count = 0;
  for (u128 rest = size_of(number);; ++count) {
    const u128 quotient = divide_sizes(rest, size_of(factor));
    if (quotient * size_of(factor) != rest) return count;
    rest = quotient;
  }
}

// The Jacobi symbol, extended by (a|2), (a|-1) and (a|0).
NIMBIT_HD inline i128 kronecker(i128 a, i128 n) {
  if (n == 0) return size_of(a) == 1 ? 1 : 0;
  const u128 top = size_of(a);
  const u32 twos = trailing_zeros(size_of(n));
  const u128 odd = size_of(n) >> twos;
  if (twos > 0 && top % 2 == 0) return 0;
  const bool by_twos = twos % 2 == 1 && (top % 8 == 3 || top % 8 == 5);
  const bool by_signs = a < 0 && (n < 0) != (odd % 4 == 3);
  const int symbol = high_word(top | odd) == 0 ? jacobi_symbol(low_word(top), low_word(odd))
                                               : jacobi_symbol(top, odd);
  return by_twos != by_signs ? -symbol : symbol;
}

// Whether the result always exists, and needs no more bits than the operands.
constexpr bool is_total(Operation operation) {
  return operation == Operation::kNot ||
         (operation >= Operation::kEqual && operation <= Operation::kAtLeast) ||
         (operation >= Operation::kMin && operation <= Operation::kXor);
}

// The result of such an operation.
template <class Integer>
NIMBIT_HD Integer total_result(Operation operation, Integer a, Integer b) {
  const auto truth = [](bool holds) -> Integer { return holds ? 1 : 0; };
  switch (operation) {
    case Operation::kNot:
      return truth(a == 0);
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
    case Operation::kMin:
      return lesser(a, b);
    case Operation::kMax:
      return greater(a, b);
    default:
      return a ^ b;
  }
}

// The result of kIf.
NIMBIT_HD inline i128 choose(i128 condition, i128 if_true, i128 if_false) {
  if (condition == kFailure) return kFailure;
  return condition != 0 ? if_true : if_false;
}

// For an operation of up to two operands that is not costly. With one operand it takes `a`, and is
// passed `a` again or 0.
NIMBIT_HD inline i128 apply(Operation operation, i128 a, i128 b) {
  if (a == kFailure) return kFailure;
  if (operation == Operation::kAnd && a == 0) return 0;
  if (operation == Operation::kOr && a != 0) return 1;
  if (b == kFailure) return kFailure;
  switch (operation) {
    case Operation::kNegate:
      return -a;
    case Operation::kAbs:
      return a < 0 ? -a : a;
    case Operation::kSign:
      return a == 0 ? kFailure : a < 0 ? -1 : 1;
    case Operation::kIsqrt:
      return a < 0 ? kFailure : floor_root(size_of(a));
    case Operation::kIsSquare:
      return is_square(a);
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
    case Operation::kAnd:
    case Operation::kOr:
      return b != 0 ? 1 : 0;
    case Operation::kGcd:
      return common_divisor(a, b);
    case Operation::kLcm:
      if (a == 0 || b == 0) return 0;
      return checked_product(floor_quotient(a < 0 ? -a : a, common_divisor(a, b)), b < 0 ? -b : b);
    case Operation::kValuation:
      return valuation(a, b);
    case Operation::kKronecker:
      return kronecker(a, b);
    default:
      return total_result(operation, a, b);
  }
}

}  // namespace nimbit
