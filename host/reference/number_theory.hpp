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
std::vector<Number> prime_factors(Number n);  // ascending, without repeats
Number totient(Number n);

// The least k > 0 with 2^k = 1 modulo an odd number, found by dividing primes out of the totient.
Number order_of_two(Number modulus, Number modulus_totient);

}  // namespace nimbit::reference
