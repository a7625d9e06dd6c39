// The primes N = 2m - 1 of a window of m.
#pragma once

#include <vector>

#include "kernels/orbit/cpu/prime_base.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cpu {

// Replaces the contents of `primes` with the window's primes, in ascending order.
void list_window_primes(Window window, const PrimeBase& base, std::vector<u64>& primes);

}  // namespace nimbit::cpu
