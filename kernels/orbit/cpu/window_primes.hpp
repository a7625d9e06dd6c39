// The primes N = 2m - 1 of a window of m.
#pragma once

#include <vector>

#include "kernels/orbit/cpu/prime_base.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cpu {

// Replaces `primes` with them, in ascending order.
void list_window_primes(Window window, const PrimeBase& base, std::vector<u64>& primes);

}  // namespace nimbit::cpu
