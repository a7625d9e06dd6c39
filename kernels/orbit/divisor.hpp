// Division by odd numbers through multiplication, and the table of small primes that sieves use.
#pragma once

#include "kernels/base/integers.hpp"

namespace nimbit {

// The inverse of `odd` modulo 2^(word size), by Newton's method. Each round doubles the good bits.
template <class Word>
NIMBIT_HD constexpr Word word_inverse(Word odd) {
  Word inverse = (3 * odd) ^ 2;
  for (u32 right_bits = 5; right_bits < 8 * sizeof(Word); right_bits *= 2) {
    inverse *= 2 - odd * inverse;
  }
  return inverse;
}

template <class Word>
struct OddDivisor {
  Word value;
  Word inverse;

  // multiple / value. The result is meaningless unless `value` divides `multiple`.
  [[nodiscard]] NIMBIT_HD Word quotient(Word multiple) const { return multiple * inverse; }

  [[nodiscard]] NIMBIT_HD bool divides(Word x) const {
    return multiply_high(quotient(x), value) == 0;
  }

  // x without any factor `value`, for x > 0.
  [[nodiscard]] NIMBIT_HD Word strip(Word x) const {
    while (divides(x)) x = quotient(x);
    return x;
  }
};

template <class Word>
NIMBIT_HD OddDivisor<Word> odd_divisor(Word odd) {
  return {odd, word_inverse(odd)};
}

// An odd prime that a sieve uses, with the constants that replace division by multiplication.
struct BasePrime {
  u64 inverse;
  u64 reciprocal;  // floor(2^64 / prime): also the largest quotient of a 64-bit multiple
  u32 prime;
  u32 order;  // the order of 2 modulo the prime; 0 in jobs that do not need it

  template <class Word = u64>
  [[nodiscard]] NIMBIT_HD OddDivisor<Word> divisor() const {
    return {prime, static_cast<Word>(inverse)};
  }

  [[nodiscard]] NIMBIT_HD bool divides(u64 x) const { return x * inverse <= reciprocal; }

  // The least i >= 0 with start + i = residue modulo the prime, for residue < prime.
  [[nodiscard]] NIMBIT_HD u32 distance(u64 start, u32 residue) const {
    auto remainder = static_cast<u32>(start - multiply_high(start, reciprocal) * prime);
    if (remainder >= prime) remainder -= prime;
    return residue >= remainder ? residue - remainder : residue + prime - remainder;
  }

  // The residue of the m for which the prime divides 2m - 1.
  [[nodiscard]] NIMBIT_HD u32 half() const { return prime / 2 + 1; }
};

NIMBIT_HD inline BasePrime base_prime(u32 prime) {
  return {word_inverse(u64{prime}), kMaxU64 / prime, prime, 0};
}

}  // namespace nimbit
