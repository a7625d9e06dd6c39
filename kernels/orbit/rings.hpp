// Powers of the base of a sweep, modulo one odd number from 3 on. The two rings give the same
// answers, and the faster one depends on the processor.
#pragma once

#include <cmath>

#include "kernels/numbers/montgomery.hpp"

namespace nimbit {

NIMBIT_HD inline u32 magnitude(i32 base) { return static_cast<u32>(base < 0 ? -base : base); }

// The Jacobi symbol. For a prime it is 1 if the base is a square, -1 if it is none, and 0 if the
// prime divides it. As a function of the odd number, it has the period 4 * |base|.
NIMBIT_HD inline int jacobi(i32 base, u64 odd) {
  bool negative = base < 0 && odd % 4 == 3;
  for (u32 top = magnitude(base); odd != 1;) {
    if (top == 0) return 0;
    negative = negative != (lowest_bit(top) % 2 == 1 && (odd % 8 == 3 || odd % 8 == 5));
    const u32 bottom = odd_part(top);
    if (bottom == 1) break;
    negative = negative != (bottom % 4 == 3 && odd % 4 == 3);
    top = odd <= kMaxU32 ? static_cast<u32>(odd) % bottom : static_cast<u32>(odd % bottom);
    odd = bottom;
  }
  return negative ? -1 : 1;
}

template <class Unsigned>
class WordRing : public Montgomery<Unsigned> {
 public:
  using Word = Unsigned;

  NIMBIT_HD WordRing(Word modulus, i32 base) : Montgomery<Word>(modulus), doubles_(base == 2) {
    if (doubles_) return;
    base_ = this->encode(magnitude(base));
    if (base < 0 && base_ != 0) base_ = modulus - base_;
  }

  [[nodiscard]] NIMBIT_HD Word times_base(Word x) const {
    return doubles_ ? this->add(x, x) : this->multiply(x, base_);
  }

  // Whether base^exponent = 1.
  [[nodiscard]] NIMBIT_HD bool is_unit_power(Word exponent) const {
    return this->power(exponent, [this](Word x) { return times_base(x); }) == this->one();
  }

 private:
  bool doubles_;
  Word base_ = 0;
};

// Keeps the residues in doubles. A fused multiply-add recovers the low half of a product, so a step
// takes 7 operations, against 40 for 64-bit Montgomery on a device.
class FloatingRing {
 public:
  using Word = u64;

  // A step turns x into x * (x * factor). While modulus * |factor| is at most 2^kBits, |x| stays
  // under 0.6 * modulus, and every step is exact.
  static constexpr u32 kBits = 50;

  static bool serves(u64 modulus, i32 base) {
    return modulus <= (u64{1} << kBits) / magnitude(base);
  }

  NIMBIT_HD FloatingRing(u64 modulus, i32 base)
      : modulus_(static_cast<double>(modulus)), inverse_(1 / modulus_), base_(base) {}

  // A residue is never as low as 1 - modulus, so one comparison decides.
  [[nodiscard]] NIMBIT_HD bool is_unit_power(u64 exponent) const {
    u32 steps = highest_bit(exponent | 1) + 1;
    double x = 1;
    if (base_ == 2) {
      steps = greater(steps, 5U) - 5;
      x = reduce(static_cast<double>(1U << (exponent >> steps)));
    }
    u64 bits = exponent << 1 << (63 - steps);
    for (u32 step = 0; step < steps; ++step, bits *= 2) {
      const double raised = x * (bits >> 63 != 0 ? base_ : 1.0);
      const double high = x * raised;
      x = reduce(high) + std::fma(x, raised, -high);
    }
    return x == 1;
  }

 private:
  [[nodiscard]] NIMBIT_HD double reduce(double x) const {
    constexpr double kRounder = 0x1.8p52;  // adding it rounds to an integer
    return std::fma(kRounder - std::fma(x, inverse_, kRounder), modulus_, x);
  }

  double modulus_;
  double inverse_;
  double base_;
};

}  // namespace nimbit
