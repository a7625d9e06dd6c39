// Many independent tests of 2^exponent = 1, each with its own modulus, across SIMD lanes.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/base/integers.hpp"

namespace nimbit::cpu {

// Writes to `found` each i with 2^exponents[i] = 1 modulo the odd moduli[i] > 1, and returns how
// many. A group of adjacent tests takes as long as its longest exponent, so keep like with like.
std::size_t find_unit_powers(std::span<const u64> moduli, std::span<const u64> exponents,
                             u32* found);

}  // namespace nimbit::cpu
