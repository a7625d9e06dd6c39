// Many independent powers, each with its own modulus, across SIMD lanes. A *group* of adjacent
// powers takes as long as its longest exponent, so keep like with like.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/numbers/base.hpp"

namespace nimbit::cpu {

// Enough independent powers to hide the latency of one multiplication.
inline constexpr std::size_t kPowerGroup = 64;

// One base for all the powers, or an integer for each.
struct Bases {
  Bases(Base of_all) : common(of_all) {}  // NOLINT(google-explicit-constructor)
  explicit Bases(const i64* of_each) : each(of_each) {}

  Base common;
  const i64* each = nullptr;
};

enum class Units : u8 { kOne, kMinusOne, kOneOrMinusOne };

// Writes to `found` each i for which base^exponents[i] is such a unit, and returns how many. It
// may overwrite 16 more. The moduli are odd and above 1.
std::size_t find_unit_powers(Bases bases, Units units, std::span<const u64> moduli,
                             const u64* exponents, u32* found);

// Where results go. Only one of the two is given, and `words` only for moduli up to 2^31.
struct WordsOrWide {
  u64* words = nullptr;
  i128* wide = nullptr;
};

// Both write the powers of integers, and may overwrite the rest of the last group. The moduli are
// positive, and for the second at most kLargestSignedModulus.
void find_powers(Bases bases, std::span<const u64> moduli, const u64* exponents, u64* out);
void find_powers_modulo_squares(Bases bases, std::span<const u64> moduli, const u64* exponents,
                                WordsOrWide out);

}  // namespace nimbit::cpu
