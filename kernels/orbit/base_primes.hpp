// The host's list of the odd primes that a sweep sieves with.
#pragma once

#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

u64 integer_sqrt(u64 n);

std::vector<u32> odd_primes_up_to(u32 bound);

// How far to sieve `count` numbers up to `largest`: to the square root where the window is long
// enough to repay it, and never past `most`. Rho factors what the sieve leaves.
u32 base_bound(u64 largest, u64 count, u32 most);

}  // namespace nimbit
