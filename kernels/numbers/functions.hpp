// Functions of one word that take its factorisation.
#pragma once

#include "kernels/numbers/order.hpp"

namespace nimbit {

// The group of the residues that are prime to n. It is built up from the prime powers of n.
struct UnitGroup {
  u64 phi = 1;    // its size: Euler's function
  u32 omega = 0;  // the number of different primes of n
  OrderParts orders{};

  // Both divide the whole power of a prime out of `rest`, which is positive.
  NIMBIT_HD static UnitGroup of_even_part(u64& rest) {
    const u32 twos = lowest_bit(rest);
    rest >>= twos;
    UnitGroup group{.phi = twos == 0 ? 1 : u64{1} << (twos - 1), .omega = lesser(twos, 1U)};
    group.orders.include(twos >= 3 ? group.phi / 2 : group.phi);
    return group;
  }
  NIMBIT_HD void include(OddDivisor<u64> p, u64& rest) {
    u64 part = p.value - 1;
    for (rest = p.quotient(rest); p.divides(rest); rest = p.quotient(rest)) part *= p.value;
    phi *= part;
    orders.include(part);
    ++omega;
  }

  // The largest order in it: Carmichael's function.
  [[nodiscard]] NIMBIT_HD u64 lambda() const { return orders.finished().cycle; }
};

template <class Splitter>
NIMBIT_HD UnitGroup describe_units(u64 n, TrialPrimes trial) {
  UnitGroup group = UnitGroup::of_even_part(n);
  for_each_prime_factor<Splitter>(n, trial, [&](OddDivisor<u64> p) { group.include(p, n); });
  return group;
}

inline constexpr u32 kMostOddPrimesInAWord = 15;

// The least g above `after` that is no square modulo an odd prime.
NIMBIT_HD inline u32 next_nonsquare(u32 after, u64 prime) {
  u32 g = after + 1;
  while (jacobi_symbol(g, prime) != -1) ++g;
  return g;
}

// The residues that are prime to an n above 4 have a primitive root only if n is a power of an odd
// prime, or twice such a power. A *candidate* is prime to n and no square modulo that prime. It is
// a root if g^(size/q) is not 1 for any odd prime q of the group's size.
struct CyclicGroup {
  u64 modulus = 0;
  u64 prime = 0;
  u64 size = 0;  // 0 if n is at most 4, or has no primitive root

  template <class Splitter>
  NIMBIT_HD static CyclicGroup of(u64 n, bool is_known_prime, TrialPrimes trial) {
    if (n <= 4 || n % 4 == 0) return {};
    if (is_known_prime) return {.modulus = n, .prime = n, .size = n - 1};
    const u64 odd = odd_part(n);
    const UnitGroup units = describe_units<Splitter>(odd, trial);
    if (units.omega > 1) return {};
    const u64 prime = units.phi == odd - 1 ? odd : without_common_factor(odd, odd_part(units.phi));
    return {.modulus = n, .prime = prime, .size = units.phi};
  }

  [[nodiscard]] NIMBIT_HD u64 odd_modulus() const {
    return modulus % 2 == 0 ? modulus / 2 : modulus;
  }

  [[nodiscard]] NIMBIT_HD u32 next_candidate(u32 after) const {
    do after = next_nonsquare(after, prime);
    while ((after | modulus) % 2 == 0);
    return after;
  }
};

}  // namespace nimbit
