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
Number carmichael(Number n);
Number least_root(Number n);  // the least positive primitive root, or 0

}  // namespace nimbit::reference
