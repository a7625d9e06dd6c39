// The costly operations of a formula, for one row: those that test, factor or take a power. No
// operand is a failure.
#pragma once

#include "kernels/numbers/functions.hpp"
#include "kernels/rows/formula.hpp"

namespace nimbit {

NIMBIT_HD inline bool is_positive_word(i128 x) { return x > 0 && x <= kMaxU64; }

NIMBIT_HD inline u128 remainder_of(i128 x, u128 n) {
  return static_cast<u128>(checked_division(Operation::kModulo, x, static_cast<i128>(n)));
}

// The inverse of the denominator modulo n, once the fraction is in lowest terms, or kFailure. The
// numerator is reduced too.
NIMBIT_HD inline i128 invert_denominator(i128& numerator, i128 denominator, u128 n) {
  if (denominator == 1 || n == 1) return 1;
  const i128 common = common_divisor(numerator, denominator);
  numerator = floor_quotient(numerator, common);
  const u128 rest = remainder_of(floor_quotient(denominator, common), n);
  const u128 inverse =
      n <= kMaxU64 ? inverse_modulo(low_word(rest), low_word(n)) : inverse_modulo(rest, n);
  return inverse == 0 ? kFailure : static_cast<i128>(inverse);
}

// The integer of least size that equals a fraction modulo n, or kFailure if there is none.
NIMBIT_HD inline i128 least_residue(i128 numerator, i128 denominator, u64 n) {
  const i128 inverse = invert_denominator(numerator, denominator, n);
  if (inverse == kFailure) return kFailure;
  u128 residue = remainder_of(numerator, n);
  if (inverse != 1) residue = residue * static_cast<u128>(inverse) % n;
  return static_cast<i128>(residue) - (residue > n / 2 ? n : 0);
}

// is_prime(n) tests an odd word from 3 on.
template <class IsPrime>
NIMBIT_HD i128 primality(i128 x, IsPrime is_prime) {
  if (x > kMaxU64) return kFailure;
  return x == 2 || (x > 2 && (x & 1) == 1 && is_prime(static_cast<u64>(x))) ? 1 : 0;
}

// kPhi, kLambda or kOmega.
template <class Splitter>
NIMBIT_HD i128 unit_function(Operation operation, i128 n, TrialPrimes trial) {
  if (!is_positive_word(n)) return kFailure;
  const UnitGroup group = describe_units<Splitter>(static_cast<u64>(n), trial);
  if (operation == Operation::kOmega) return group.omega;
  return operation == Operation::kPhi ? group.phi : group.lambda();
}

// kOrder or kIndex, of the base a / b modulo c.
template <class Splitter>
NIMBIT_HD i128 order_function(Operation operation, Operands x, TrialPrimes trial) {
  if (!is_positive_word(x.c)) return kFailure;
  const auto n = static_cast<u64>(x.c);
  const i128 base = least_residue(x.a, x.b, n);
  if (base == kFailure) return 0;
  Totients totients;
  const u64 order = describe_modulus<Splitter>(n, static_cast<i64>(base), trial, totients).order();
  return operation == Operation::kOrder || order == 0 ? order : divide_words(totients.phi, order);
}

// For any modulus, and a base that is the product of two numbers.
NIMBIT_HD inline u128 wide_power(u128 first, u128 second, u128 exponent, u128 n) {
  const Montgomery<u128> ring(n >> trailing_zeros(n));
  const u128 base = ring.multiply(ring.encode(first), ring.encode(second));
  const u128 power = ring.power_of(base, exponent);
  return with_even_part(ring.decode(power), first * second, exponent, n);
}

// kPowerMod or kPowerModSquare: (a / b)^c modulo d, or modulo its square.
NIMBIT_HD inline i128 power_function(Operation operation, Operands x, bool use_doubles) {
  const bool of_square = operation == Operation::kPowerModSquare;
  const i128 modulus = of_square ? checked_product(x.d, x.d) : x.d;
  if (modulus <= 0) return kFailure;
  if (modulus == 1) return 0;
  i128 numerator = x.c < 0 ? x.b : x.a;
  i128 denominator = x.c < 0 ? x.a : x.b;
  const u128 exponent = size_of(x.c);
  const u128 n = size_of(modulus);
  if (n <= kMaxU64 && (denominator != 1 || size_of(numerator) >> 63 != 0)) {
    numerator = least_residue(numerator, denominator, low_word(n));
    if (numerator == kFailure) return kFailure;
    denominator = 1;
  }
  const u128 root = size_of(x.d);
  if (denominator != 1 || size_of(numerator) >> 63 != 0 || exponent > kMaxU64 ||
      root > (of_square ? kLargestSignedModulus : kMaxU64)) {
    const i128 inverse = invert_denominator(numerator, denominator, n);
    if (inverse == kFailure) return kFailure;
    return static_cast<i128>(wide_power(remainder_of(numerator, n), size_of(inverse), exponent, n));
  }
  const Base base(static_cast<i64>(numerator));
  if (use_doubles && FloatingRing::serves(low_word(root), base)) {
    const FloatingRing ring(low_word(root), base);
    return of_square ? ring.power_modulo_square(low_word(exponent))
                     : ring.power(low_word(exponent));
  }
  const u64 odd = odd_part(low_word(root));
  const u128 power = of_square ? plain_power(SignedRing<2>(odd, base), low_word(exponent))
                               : plain_power(WordRing<u64>(odd, base), low_word(exponent));
  return static_cast<i128>(with_even_part(power, static_cast<u128>(numerator), exponent, n));
}

}  // namespace nimbit
