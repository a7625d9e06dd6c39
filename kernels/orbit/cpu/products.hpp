// The order modulo every N of a chunk, without factoring any. Write N = s * P, with P its largest
// prime. A depth-first search builds each *cofactor* s from its prime powers. For a fixed s, the P
// are consecutive primes, whose orders lie side by side in the order table, and SIMD lanes take
// their lcms with the order modulo s. The rows come out of order. The search costs the same however
// short the chunk is, so the method suits long sweeps.
#pragma once

#include "kernels/orbit/cpu/order_plan.hpp"
#include "kernels/orbit/cpu/tabulator.hpp"

namespace nimbit::cpu {

// The lanes hold doubles, and the plan lists the powers of every prime up to the root of N.
inline constexpr u64 kProductsLimit = u64{1} << 40;

// About how many cofactors the search visits for a chunk.
double count_cofactors(Moduli moduli, u64 largest_modulus);

// `sieve` is from the plan.
void multiply_out(Window chunk, OrderPlan& plan, ClassSieve& sieve, Tabulator& tabulator);

}  // namespace nimbit::cpu
