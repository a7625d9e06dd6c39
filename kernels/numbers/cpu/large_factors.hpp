// Factors of words that are too large for rho to be quick, by Lenstra's elliptic curves.
#pragma once

#include "kernels/base/integers.hpp"

namespace nimbit::cpu {

bool is_prime_word(u64 n);  // as is_odd_prime(), but faster for large n

// A Splitter for for_each_prime_factor(), like ByRho.
struct ByCurves {
  static u64 prime_factor(u64 n, u32 cleared);
};

}  // namespace nimbit::cpu
