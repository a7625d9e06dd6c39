// The host's list of the odd primes that a sweep sieves with.
#pragma once

#include <vector>

#include "kernels/numbers/divisor.hpp"

namespace nimbit {

u64 integer_sqrt(u64 n);

std::vector<u32> odd_primes_up_to(u32 bound);
std::vector<SievingPrime> sieving_primes_up_to(u32 bound);

// The bound for sieving `count` numbers up to `largest`: the square root, unless that exceeds
// `most` or there are too few numbers to repay it. What the sieve leaves is factored singly.
u32 sieving_bound(u64 largest, u64 count, u32 most);

}  // namespace nimbit
