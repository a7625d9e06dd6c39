// Arithmetic modulo an odd number that may fill its whole word, in Montgomery's form.
#pragma once

#include "kernels/base/integers.hpp"
#include "kernels/numbers/divisor.hpp"

namespace nimbit {

NIMBIT_HD inline u128 multiply_high(u128 a, u128 b) {
  const u128 low = u128{low_word(a)} * low_word(b);
  const u128 first = u128{low_word(a)} * high_word(b) + high_word(low);
  const u128 second = u128{high_word(a)} * low_word(b) + low_word(first);
  return u128{high_word(a)} * high_word(b) + high_word(first) + high_word(second);
}

// The highest power of 2 in the binary digits of a positive number.
template <class Unsigned>
NIMBIT_HD Unsigned leading_bit(Unsigned x) {
  if constexpr (sizeof(Unsigned) > sizeof(u64)) {
    if (high_word(x) != 0) return Unsigned{1} << (64 + highest_bit(high_word(x)));
  }
  return Unsigned{1} << highest_bit(static_cast<u64>(x));
}

template <class Unsigned>
class Montgomery {
 public:
  using Word = Unsigned;

  NIMBIT_HD explicit Montgomery(Word modulus)
      : modulus_(modulus), inverse_(word_inverse(modulus)), one_((Word{0} - modulus) % modulus) {}

  [[nodiscard]] NIMBIT_HD Word modulus() const { return modulus_; }
  [[nodiscard]] NIMBIT_HD Word one() const { return one_; }
  [[nodiscard]] NIMBIT_HD Word minus_one() const { return modulus_ - one_; }

  // Subtracting instead of adding the multiple of the modulus means that nothing can carry.
  [[nodiscard]] NIMBIT_HD Word multiply(Word a, Word b) const {
    const Word high = multiply_high(a, b);
    const Word correction = multiply_high(a * b * inverse_, modulus_);
    return high - correction + (high < correction ? modulus_ : 0);
  }

  [[nodiscard]] NIMBIT_HD Word add(Word a, Word b) const {
    const Word gap = modulus_ - b;
    return a >= gap ? a - gap : a + b;
  }

  [[nodiscard]] NIMBIT_HD Word halve(Word a) const {
    return a / 2 + (a % 2 == 1 ? modulus_ / 2 + 1 : 0);
  }

  // The Montgomery form of any number.
  [[nodiscard]] NIMBIT_HD Word encode(Word plain) const {
    Word x = 0;
    for (Word bit = leading_bit<Word>(plain | 1); bit != 0; bit /= 2) {
      x = add(add(x, x), (plain & bit) != 0 ? one_ : 0);
    }
    return x;
  }

  [[nodiscard]] NIMBIT_HD Word decode(Word x) const { return multiply(x, 1); }

  // The distance of a residue from the nearest multiple of the modulus.
  [[nodiscard]] NIMBIT_HD Word folded(Word x) const {
    const Word plain = decode(x);
    return lesser(plain, modulus_ - plain);
  }

  template <class Exponent>
  [[nodiscard]] NIMBIT_HD Word power_of(Word base, Exponent exponent) const {
    return power(exponent, [&](Word x) { return multiply(x, base); });
  }

  [[nodiscard]] NIMBIT_HD Word power_of_two(Word exponent) const {
    return power(exponent, [this](Word x) { return add(x, x); });
  }

  [[nodiscard]] NIMBIT_HD Word power_of_half(u64 exponent) const {
    return power(exponent, [this](Word x) { return halve(x); });
  }

  // Square and multiply, with the multiplication by the base left to the caller.
  template <class Exponent, class TimesBase>
  [[nodiscard]] NIMBIT_HD Word power(Exponent exponent, TimesBase times_base) const {
    if (exponent == 0) return one_;
    Word x = times_base(one_);
    for (Exponent bit = leading_bit(exponent) / 2; bit != 0; bit /= 2) {
      x = multiply(x, x);
      const Word raised = times_base(x);
      x = (exponent & bit) != 0 ? raised : x;
    }
    return x;
  }

 private:
  Word modulus_;
  Word inverse_;
  Word one_;
};

}  // namespace nimbit
