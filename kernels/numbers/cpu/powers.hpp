// Many independent tests of base^exponent = 1, each with its own modulus, across SIMD lanes.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/numbers/base.hpp"

namespace nimbit::cpu {

enum class Units : u8 { kOne, kMinusOne, kOneOrMinusOne };

// Writes to `found` each i for which base^exponents[i] is such a unit, and returns how many. It
// may overwrite 16 more. The
// moduli are odd and above 1, and no exponent exceeds its modulus. A group of adjacent tests takes
// as long as its longest exponent, so keep like with like.
std::size_t find_unit_powers(Base base, Units units, std::span<const u64> moduli,
                             const u64* exponents, u32* found);

}  // namespace nimbit::cpu
