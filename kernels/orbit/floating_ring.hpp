// Modular powers of 2 with the residues in doubles. A fused multiply-add recovers the low half of a
// product, so a step takes 7 operations, against 40 for 64-bit Montgomery on a device.
#pragma once

#include <cmath>

#include "kernels/base/integers.hpp"

namespace nimbit {

class FloatingRing {
 public:
  using Word = u64;

  // For a modulus below this, |residue| stays under 0.6 * modulus, and every step is exact.
  static constexpr u64 kLimit = u64{1} << 49;

  // For an odd modulus from 3 on.
  NIMBIT_HD explicit FloatingRing(u64 modulus)
      : modulus_(static_cast<double>(modulus)), inverse_(1 / modulus_) {}

  // Whether 2^exponent = 1. A residue is never as low as 1 - modulus, so one comparison decides.
  [[nodiscard]] NIMBIT_HD bool is_unit_power(u64 exponent) const {
    const u32 steps = greater(highest_bit(exponent | 1), 4U) - 4;
    double x = reduce(static_cast<double>(1U << (exponent >> steps)));
    u64 bits = exponent << 1 << (63 - steps);
    for (u32 step = 0; step < steps; ++step, bits *= 2) {
      const double raised = x * (bits >> 63 != 0 ? 2.0 : 1.0);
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
};

}  // namespace nimbit
