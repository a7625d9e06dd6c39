// The base of a power or of an order: an integer or a fraction. Also inverses and the Jacobi
// symbol, for unsigned numbers of up to 128 bits.
#pragma once

#include "kernels/numbers/divisor.hpp"

namespace nimbit {

template <class Unsigned>
NIMBIT_HD u32 trailing_zeros(Unsigned nonzero) {
  if constexpr (sizeof(Unsigned) > sizeof(u64)) {
    if (low_word(nonzero) == 0) return 64 + lowest_bit(high_word(nonzero));
  }
  return lowest_bit(static_cast<u64>(nonzero));
}

// The inverse of x modulo n, by Euclid's algorithm, or 0 if there is none.
template <class Unsigned>
NIMBIT_HD Unsigned inverse_modulo(Unsigned x, Unsigned n) {
  // The multiples of x that give the remainders alternate in sign, so only their sizes are kept.
  Unsigned multiple = 1;
  Unsigned earlier_multiple = 0;
  bool is_negative = false;
  for (Unsigned earlier = n; x > 1; is_negative = !is_negative) {
    const Unsigned quotient = earlier / x;
    const Unsigned rest = earlier - quotient * x;
    const Unsigned next_multiple = earlier_multiple + quotient * multiple;
    earlier = x;
    x = rest;
    earlier_multiple = multiple;
    multiple = next_multiple;
  }
  if (x == 0) return 0;
  return is_negative ? n - multiple : multiple;
}

// The Jacobi symbol. For a prime it is 1 if `top` is a square, -1 if it is none, and 0 if the prime
// divides it. As a function of the odd number, it has the period 4 * top.
template <class Top, class Odd>
NIMBIT_HD int jacobi_symbol(Top top, Odd odd) {
  bool negative = false;
  while (odd != 1) {
    if (top == 0) return 0;
    const u32 twos = trailing_zeros(top);
    negative = negative != (twos % 2 == 1 && (odd % 8 == 3 || odd % 8 == 5));
    const Top bottom = top >> twos;
    if (bottom == 1) break;
    negative = negative != (bottom % 4 == 3 && odd % 4 == 3);
    top = (odd | bottom) <= kMaxU32 ? static_cast<u32>(odd) % static_cast<u32>(bottom)
                                    : static_cast<Top>(odd % bottom);
    odd = bottom;
  }
  return negative ? -1 : 1;
}

struct Base {
  // NOLINTNEXTLINE(google-explicit-constructor): an integer is a base
  NIMBIT_HD constexpr Base(i64 of_numerator = 2, u64 of_denominator = 1)
      : numerator(of_numerator), denominator(of_denominator) {}

  i64 numerator;    // above -2^63
  u64 denominator;  // prime to the numerator

  // Of the numerator.
  [[nodiscard]] NIMBIT_HD u64 size() const {
    return static_cast<u64>(numerator < 0 ? -numerator : numerator);
  }

  // An integer from 2 to 2^31 - 1 in size. The sieves have shortcuts for such a base.
  [[nodiscard]] NIMBIT_HD bool is_small() const {
    return denominator == 1 && size() >= 2 && size() >> 31 == 0;
  }

  [[nodiscard]] NIMBIT_HD bool has_factor(u64 prime) const {
    return size() % prime == 0 || denominator % prime == 0;
  }

  // The residue of least size modulo n, or 0 if the denominator has no inverse.
  [[nodiscard]] NIMBIT_HD i64 modulo(u64 n) const {
    u64 residue = size() % n;
    if (denominator != 1)
      residue = low_word(u128{residue} * inverse_modulo(denominator % n, n) % n);
    const auto least = static_cast<i64>(residue > n / 2 ? residue - n : residue);
    return numerator < 0 ? -least : least;
  }

  // The residue modulo 2^64, for a base without the factor 2.
  [[nodiscard]] NIMBIT_HD u64 as_word() const {
    return static_cast<u64>(numerator) * word_inverse(denominator);
  }

  NIMBIT_HD bool operator==(const Base& other) const {
    return numerator == other.numerator && denominator == other.denominator;
  }
};

NIMBIT_HD inline int jacobi(Base base, u64 odd) {
  const int sign = base.numerator < 0 && odd % 4 == 3 ? -1 : 1;
  if (base.is_small()) return sign * jacobi_symbol(static_cast<u32>(base.size()), odd);
  return sign * jacobi_symbol(base.size(), odd) * jacobi_symbol(base.denominator, odd);
}

}  // namespace nimbit
