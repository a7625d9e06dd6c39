// A group of powers that run side by side, and their arithmetic in integers.
#pragma once

#include "kernels/numbers/cpu/powers.hpp"

namespace nimbit::cpu {

// The arrays have kPowerGroup elements, of which the first `count` matter.
struct PowerGroup {
  Bases bases;
  const u64* moduli;
  const u64* exponents;
  std::size_t count;
  u64 modulus_bits = 0;   // the OR of the moduli, and so a bound on them
  u64 exponent_bits = 0;  // the OR of the exponents
  u64 base_size = 0;      // a bound on the size of the bases, which are integers

  [[nodiscard]] int length() const { return static_cast<int>(highest_bit(exponent_bits | 1)) + 1; }
  [[nodiscard]] bool doubles() const { return bases.each == nullptr && bases.common == 2; }
  [[nodiscard]] i64 base(std::size_t i) const {
    return bases.each != nullptr ? bases.each[i] : bases.common.numerator;
  }
};

// These write the powers modulo each modulus, or modulo its square. They may write all kPowerGroup.
void raise_in_words(const PowerGroup& group, u64* out);
void raise_in_words_modulo_squares(const PowerGroup& group, i128* out);

}  // namespace nimbit::cpu
