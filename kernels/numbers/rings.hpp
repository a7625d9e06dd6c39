// Powers of the base of a sweep, modulo one odd number from 3 on. The two rings give the same
// answers, and the faster one depends on the processor.
#pragma once

#include <cmath>

#include "kernels/numbers/base.hpp"
#include "kernels/numbers/montgomery.hpp"

namespace nimbit {

template <class Unsigned>
class WordRing : public Montgomery<Unsigned> {
 public:
  using Word = Unsigned;

  NIMBIT_HD WordRing(Word modulus, Base base) : Montgomery<Word>(modulus), doubles_(base == 2) {
    if (doubles_) return;
    base_ = encode_any(base.size());
    if (base.denominator != 1) {
      const auto denominator = static_cast<Word>(base.denominator % modulus);
      base_ = this->multiply(base_, encode_any(inverse_modulo(denominator, modulus)));
    }
    if (base.numerator < 0 && base_ != 0) base_ = modulus - base_;
  }

  [[nodiscard]] NIMBIT_HD Word times_base(Word x) const {
    return doubles_ ? this->add(x, x) : this->multiply(x, base_);
  }

  // Whether base^exponent = 1.
  [[nodiscard]] NIMBIT_HD bool is_unit_power(Word exponent) const {
    return this->power(exponent, [this](Word x) { return times_base(x); }) == this->one();
  }

 private:
  [[nodiscard]] NIMBIT_HD Word encode_any(u64 plain) const {
    const auto word = static_cast<Word>(plain > ~Word{0} ? plain % this->modulus() : plain);
    return word == 0 ? 0 : this->encode(word);
  }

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

  static bool serves(u64 modulus, Base base) {
    return base.is_small() && modulus <= (u64{1} << kBits) / base.size();
  }

  NIMBIT_HD FloatingRing(u64 modulus, Base base)
      : modulus_(static_cast<double>(modulus)),
        inverse_(1 / modulus_),
        base_(static_cast<double>(base.numerator)) {}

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
