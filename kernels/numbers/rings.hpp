// Powers of one base modulo one number or its square. The rings give the same answers, and the
// fastest depends on the modulus and the processor.
//
// A residue modulo n^2 is two digits, a + b n. Its square is a^2 + 2ab n, and the quotient of a^2
// by n carries into the high digit, so a square costs about two products modulo n.
#pragma once

#include <cmath>

#include "kernels/numbers/base.hpp"
#include "kernels/numbers/montgomery.hpp"

namespace nimbit {

// The number from 0 to n^2 - 1 that two digits stand for. Both are below n in size.
NIMBIT_HD inline i128 join_digits(i64 low, i64 high, i64 n) {
  const i128 value = i128{high} * n + low;
  return value + (value >> 127 & i128{n} * n);
}

// For an odd modulus.
template <class Unsigned>
class WordRing : public Montgomery<Unsigned> {
 public:
  using Word = Unsigned;

  NIMBIT_HD WordRing(Word modulus, Base base) : Montgomery<Word>(modulus), doubles_(base == 2) {
    if (doubles_) return;
    base_ = this->encode(static_cast<Word>(base.is_small() ? base.size() : base.size() % modulus));
    if (base.denominator != 1) {
      const auto denominator = static_cast<Word>(base.denominator % modulus);
      base_ = this->multiply(base_, this->encode(inverse_modulo(denominator, modulus)));
    }
    if (base.numerator < 0 && base_ != 0) base_ = modulus - base_;
  }

  [[nodiscard]] NIMBIT_HD Word times_base(Word x) const {
    return doubles_ ? this->add(x, x) : this->multiply(x, base_);
  }

  // x^2 * 2^bit, for a bit that is 0 or 1.
  [[nodiscard]] NIMBIT_HD Word square(Word x, Word bit) const {
    const Word squared = this->multiply(x, x);
    return this->add(squared, squared & (0 - bit));
  }

  // Whether base^exponent = 1.
  [[nodiscard]] NIMBIT_HD bool is_unit_power(Word exponent) const {
    return this->power(exponent, [this](Word x) { return times_base(x); }) == this->one();
  }

 private:
  bool doubles_;
  Word base_ = 0;
};

inline constexpr u64 kLargestSignedModulus = u64{1} << 61;

// Residues modulo an odd n, or with two digits modulo its square, in Montgomery's form, for a base
// that is an integer. No digit needs a correction, since n leaves three bits of a word free.
template <int kDigits>
class SignedRing {
 public:
  // The digits have a sign, and are only roughly reduced.
  struct Residue {
    i64 low;
    i64 high;
  };

  NIMBIT_HD SignedRing(u64 n, Base base)
      : n_(static_cast<i64>(n)),
        inverse_(word_inverse(n)),
        one_{.low = static_cast<i64>(kMaxU64 % n + 1),
             .high = kDigits == 1 ? 0 : static_cast<i64>(kMaxU64 / n % n)},
        base_{.low = 2 * one_.low, .high = 2 * one_.high} {
    if (base == 2) return;
    const i128 low = i128{one_.low} * base.numerator;
    const i128 carry = low / n_;
    base_ = {.low = static_cast<i64>(low - carry * n_),
             .high = kDigits == 1
                         ? 0
                         : static_cast<i64>((i128{one_.high} * base.numerator + carry) % n_)};
  }

  [[nodiscard]] NIMBIT_HD Residue one() const { return one_; }

  [[nodiscard]] NIMBIT_HD Residue multiply(Residue x, Residue y) const {
    return reduce(i128{x.low} * y.low, i128{x.low} * y.high + i128{x.high} * y.low);
  }

  [[nodiscard]] NIMBIT_HD Residue times_base(Residue x) const { return multiply(x, base_); }

  // x^2 * 2^bit, for a bit that is 0 or 1.
  [[nodiscard]] NIMBIT_HD Residue square(Residue x, u64 bit) const {
    const i64 raised = x.low << bit;
    const i64 twice = 2 * raised;
    return reduce(i128{x.low} * raised, i128{x.high} * twice);
  }

  [[nodiscard]] NIMBIT_HD u128 decode(Residue x) const {
    const Residue plain = reduce(x.low, x.high);
    if (kDigits == 1) return static_cast<u64>(plain.low + (plain.low >> 63 & n_));
    return static_cast<u128>(join_digits(plain.low, plain.high, n_));
  }

 private:
  // (low + high n) / 2^64. The multiple of n that makes `low` divisible is the carry.
  [[nodiscard]] NIMBIT_HD Residue reduce(i128 low, i128 high) const {
    const auto multiplier = [this](i128 x) {
      return static_cast<i64>(static_cast<u64>(x) * inverse_);
    };
    const auto top = [](i128 x) { return static_cast<i64>(x >> 64); };
    const i64 carry = multiplier(low);
    high += carry;
    return {.low = top(low) - top(i128{carry} * n_),
            .high = kDigits == 1 ? 0 : top(high) - top(i128{multiplier(high)} * n_)};
  }

  i64 n_;
  u64 inverse_;
  Residue one_;
  Residue base_;
};

// base^exponent in a WordRing or a SignedRing, as a plain number.
template <class Ring>
NIMBIT_HD u128 plain_power(const Ring& ring, u64 exponent) {
  auto x = ring.one();
  for (u32 bit = highest_bit(exponent | 1) + 1; bit-- > 0;) {
    x = ring.square(x, 0);
    if ((exponent >> bit & 1) != 0) x = ring.times_base(x);
  }
  return ring.decode(x);
}

// base^exponent modulo n, from that power modulo the odd part of n, by the Chinese remainder
// theorem.
NIMBIT_HD inline u128 with_even_part(u128 power, u128 base, u128 exponent, u128 n) {
  const u32 twos = trailing_zeros(n);
  if (twos == 0) return power;
  const u128 mask = (u128{1} << twos) - 1;
  // Modulo 2^twos, the order of an odd base divides that modulus, and an even base soon gives 0.
  exponent = base % 2 == 1 ? exponent & mask : lesser<u128>(exponent, twos);
  u128 even_power = 1;
  for (; exponent != 0; exponent /= 2, base *= base) even_power *= exponent % 2 == 1 ? base : 1;
  const u128 odd = n >> twos;
  return power + odd * ((even_power - power) * word_inverse(odd) & mask);
}

// Arithmetic in doubles modulo any n, odd or even. A fused multiply-add recovers the low half of a
// product, so a step takes 7 operations, against 40 for 64-bit Montgomery on a device. Residues
// have a sign, and are only roughly reduced.
//
// A factor *rides* on a squaring if x becomes x * (x * factor) in one step. While n * |factor| is
// at most kRidingLimit, x stays under 0.6 n in size and a high digit under 0.75 n, and every step
// is exact. A factor up to kLargestFactor in size may take a step of its own.
struct RealLimits {
  static constexpr u64 kRidingLimit = u64{1} << 50;
  static constexpr u64 kLargestFactor = u64{1} << 49;

  // The riding limit for residues of one digit, if they may reach 0.8 n.
  static constexpr u64 kOneDigitLimit = kRidingLimit / 8 * 15;
};

namespace one_lane {

using Reals = double;

// NOLINTBEGIN(readability-identifier-naming): the names are Highway's
NIMBIT_HD inline double Add(double a, double b) { return a + b; }
NIMBIT_HD inline double Mul(double a, double b) { return a * b; }
NIMBIT_HD inline double MulAdd(double a, double b, double c) { return std::fma(a, b, c); }
NIMBIT_HD inline double MulSub(double a, double b, double c) { return std::fma(a, b, -c); }
NIMBIT_HD inline double NegMulAdd(double a, double b, double c) { return std::fma(a, -b, c); }
// NOLINTEND(readability-identifier-naming)

// The whole number nearest to a product below 2^51.
NIMBIT_HD inline double rounded_product(double a, double b) {
  return std::fma(a, b, 0x1.8p52) - 0x1.8p52;
}

#include "kernels/numbers/real_steps-inl.hpp"

}  // namespace one_lane

// Powers of a base that rides.
class FloatingRing {
 public:
  using Word = u64;

  NIMBIT_HD static bool serves(u64 modulus, Base base) {
    return base.is_small() && multiply_high(modulus, base.size()) == 0 &&
           modulus * base.size() <= RealLimits::kRidingLimit;
  }

  NIMBIT_HD FloatingRing(u64 modulus, Base base)
      : modulus_(static_cast<double>(modulus)),
        inverse_(1 / modulus_),
        base_(static_cast<double>(base.numerator)) {}

  // For an odd modulus from 3 on. A residue is never as low as 1 - modulus, so one comparison
  // decides.
  [[nodiscard]] NIMBIT_HD bool is_unit_power(u64 exponent) const { return raise(exponent) == 1; }

  [[nodiscard]] NIMBIT_HD i64 power(u64 exponent) const {
    const double x = raise(exponent);
    return static_cast<i64>(x < 0 ? x + modulus_ : x);
  }

  [[nodiscard]] NIMBIT_HD i128 power_modulo_square(u64 exponent) const {
    double low = 1;
    double high = 0;
    for (u32 bit = highest_bit(exponent | 1) + 1; bit-- > 0;) {
      const double raised = low * ((exponent >> bit & 1) != 0 ? base_ : 1.0);
      one_lane::multiply_digits(low, high, raised, raised + raised, modulus_, inverse_);
    }
    return join_digits(static_cast<i64>(low), static_cast<i64>(high), static_cast<i64>(modulus_));
  }

  // The power as a residue with a sign. Every base takes the same steps.
  [[nodiscard]] NIMBIT_HD double raise_by_bits(u64 exponent) const {
    double x = 1;
    u64 bits = exponent << (63 - highest_bit(exponent | 1));
    for (u32 steps = highest_bit(exponent | 1) + 1; steps > 0; --steps, bits *= 2)
      x = square(x, bits >> 63 != 0 ? base_ : 1.0);
    return x;
  }

 private:
  [[nodiscard]] NIMBIT_HD double square(double x, double riding) const {
    return one_lane::multiply(x, x * riding, modulus_, inverse_);
  }

  // For the base 2, three bits of the exponent ride at once.
  [[nodiscard]] NIMBIT_HD double raise(u64 exponent) const {
    if (base_ != 2 || modulus_ > RealLimits::kRidingLimit >> 7) return raise_by_bits(exponent);
    u32 shift = (highest_bit(exponent | 4) - 2) / 3 * 3;
    double x = one_lane::reduce(1U << (exponent >> shift), modulus_, inverse_);
    while (shift > 0) {
      shift -= 3;
      x = square(square(square(x, 1), 1), 1U << (exponent >> shift & 7));
    }
    return x;
  }

  double modulus_;
  double inverse_;
  double base_;
};

}  // namespace nimbit
