// Number theory by the plainest means: 128-bit remainders, trial division and Floyd's rho.
// Like all of the reference, it shares nothing with the kernels.
#pragma once

#include <cstdint>
#include <vector>

namespace nimbit::reference {

using Number = std::uint64_t;
using Wide = __uint128_t;

Number power(Number base, Wide exponent, Number modulus);
bool is_prime(Number n);

// Ascending, without repeats.
std::vector<Number> prime_factors(Number n);

Number totient(Number n);

// The least k > 0 with 2^k = 1, for an odd modulus. The k returned is certified: 2^k = 1, and
// 2^(k/q) != 1 for every prime q of k.
Number order_of_two(Number modulus, Number modulus_totient);

}  // namespace nimbit::reference
