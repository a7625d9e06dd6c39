// Counts the cycles of x -> base * x modulo N, other than {0}: the cyclotomic cosets. The x with
// the additive order d are phi(d) in number, and each lies on a cycle as long as the order of the
// base modulo d. So the count is the sum of phi(d) / order(d) over the divisors d > 1 of N that are
// prime to the base.
#pragma once

#include "kernels/numbers/order.hpp"

namespace nimbit {

// For a prime N, or 1.
NIMBIT_HD inline u64 cosets_of_prime(BaseOrder order, u64 n) {
  return order.shares_factor() ? 0 : (n - 1) / order.cycle;
}

struct CosetFactor {
  static constexpr u32 kMostInAWord = 15;

  u64 prime;
  u64 order;     // modulo the prime
  u32 exponent;  // in N
  u32 steady;    // the last exponent at which the order is still that
  u32 taken;     // the exponent in the current divisor
};

// Lists the prime powers of n that are prime to the base, and returns how many there are.
template <class Splitter, class Slot>
NIMBIT_HD u32 list_coset_factors(u64 n, Base base, TrialPrimes trial, Slot slot) {
  u32 count = 0;
  if (n % 2 == 0 && !base.has_factor(2)) slot(count++) = {2, 1, lowest_bit(n), 1, 0};
  for_each_prime_factor<Splitter>(odd_part(n), trial, [&](OddDivisor<u64> p) {
    const u64 order = order_modulo_word<Splitter>(p.value, base, trial);
    if (order == 0) return;
    CosetFactor factor{p.value, order, 1, 1, 0};
    u64 power = p.value;
    for (u64 rest = p.quotient(n); p.divides(rest); rest = p.quotient(rest), ++factor.exponent) {
      power *= p.value;
      if (factor.steady == factor.exponent && !order_grows(order, power, base)) ++factor.steady;
    }
    slot(count++) = factor;
  });
  return count;
}

// slot(i) is a CosetFactor& of scratch memory, for i below kMostInAWord.
template <class Splitter, class Slot>
NIMBIT_HD u64 count_cosets(u64 n, Base base, TrialPrimes trial, Slot slot) {
  const u32 count = list_coset_factors<Splitter>(n, base, trial, slot);
  for (u64 cosets = 0;;) {
    u32 next = 0;
    for (; next < count && slot(next).taken == slot(next).exponent; ++next) slot(next).taken = 0;
    if (next == count) return cosets;
    ++slot(next).taken;
    OrderParts parts;
    u64 phi = 1;
    for (u32 i = next; i < count; ++i) {
      const CosetFactor factor = slot(i);
      if (factor.taken == 0) continue;
      u64 order = factor.order;
      phi *= factor.prime - 1;
      for (u32 exponent = 2; exponent <= factor.taken; ++exponent) {
        phi *= factor.prime;
        if (exponent > factor.steady) order *= factor.prime;
      }
      parts.include(factor.prime == 2 ? order_modulo_power_of_two(factor.taken, base) : order);
    }
    cosets += phi / parts.finished().cycle;
  }
}

}  // namespace nimbit
