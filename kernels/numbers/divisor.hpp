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

// a / b. Many processors divide small numbers several times as fast in 32 bits.
NIMBIT_HD inline u64 divide_words(u64 a, u64 b) {
  return (a | b) <= kMaxU32 ? static_cast<u32>(a) / static_cast<u32>(b) : a / b;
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

// An odd prime below 2^31 that a sieve uses, with the constants that replace division by
// multiplication.
struct SievingPrime {
  u64 inverse;
  u64 reciprocal;  // floor(2^64 / prime): also the largest quotient of a 64-bit multiple
  u32 prime;

  // Both are set only in jobs that need them.
  u32 order : 31;  // of the base modulo the prime; 0 if the prime divides the base
  u32 grows : 1;   // whether the order modulo the prime's square is known to be larger

  template <class Word = u64>
  [[nodiscard]] NIMBIT_HD OddDivisor<Word> divisor() const {
    return {prime, static_cast<Word>(inverse)};
  }

  [[nodiscard]] NIMBIT_HD bool divides(u64 x) const { return x * inverse <= reciprocal; }

  // x / prime, rounded down.
  [[nodiscard]] NIMBIT_HD u64 divide(u64 x) const {
    const u64 estimate = multiply_high(x, reciprocal);
    return estimate + (x - estimate * prime >= prime ? 1 : 0);
  }

  [[nodiscard]] NIMBIT_HD u32 remainder(u64 x) const {
    const auto rest = static_cast<u32>(x - multiply_high(x, reciprocal) * prime);
    return lesser(rest, rest - prime);
  }

  // The least i >= 0 with start + i = residue modulo the prime, for residue < prime.
  [[nodiscard]] NIMBIT_HD u32 distance(u64 start, u32 residue) const {
    const u32 gap = residue - remainder(start);
    return lesser(gap, gap + prime);
  }

  // The residue of the m for which the prime divides 2m - 1.
  [[nodiscard]] NIMBIT_HD u32 half() const { return prime / 2 + 1; }
};

}  // namespace nimbit
