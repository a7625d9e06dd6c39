// Factors of words that are too large for rho to be quick, by Lenstra's elliptic curves.
#pragma once

#include "kernels/base/integers.hpp"

namespace nimbit::cpu {

// Stands in for is_odd_prime().
bool is_prime_word(u64 n);

// Stands in for ByRho.
struct ByCurves {
  static u64 prime_factor(u64 n, u32 cleared);
};

}  // namespace nimbit::cpu
