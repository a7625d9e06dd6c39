// Functions of one word that take its factorisation.
#pragma once

#include "kernels/numbers/order.hpp"

namespace nimbit {

// The group of the residues that are prime to n.
struct UnitGroup {
  u64 phi = 1;     // its size: Euler's function
  u64 lambda = 1;  // the largest order in it: Carmichael's function
  u32 omega = 0;   // the number of different primes of n
};

// For n > 0.
template <class Splitter>
NIMBIT_HD UnitGroup describe_units(u64 n, TrialPrimes trial) {
  const u32 twos = lowest_bit(n);
  UnitGroup group{.phi = twos == 0 ? 1 : u64{1} << (twos - 1), .omega = lesser(twos, 1U)};
  OrderParts lcm;
  lcm.include(twos >= 3 ? group.phi / 2 : group.phi);
  for_each_prime_factor<Splitter>(n >> twos, trial, [&](OddDivisor<u64> p) {
    u64 part = p.value - 1;
    for (u64 rest = p.quotient(n); p.divides(rest); rest = p.quotient(rest)) part *= p.value;
    group.phi *= part;
    lcm.include(part);
    ++group.omega;
  });
  group.lambda = lcm.finished().cycle;
  return group;
}

inline constexpr u32 kMostOddPrimesInAWord = 15;

// The least g above `after` that is no square modulo an odd prime.
NIMBIT_HD inline u32 next_nonsquare(u32 after, u64 prime) {
  u32 g = after + 1;
  while (jacobi_symbol(g, prime) != -1) ++g;
  return g;
}

// The least positive primitive root of n, or 0 if there is none. Above 4, only a power of an odd
// prime p or twice such a power has one. It is no square modulo p, and g^(phi/q) is not 1 for any
// odd prime q of phi. slot(i) is a u64& of scratch memory, for i below kMostOddPrimesInAWord.
template <class Splitter, class Slot>
NIMBIT_HD u64 least_root(u64 n, bool is_known_prime, TrialPrimes trial, bool use_doubles,
                         Slot slot) {
  if (n <= 4) return n - 1;
  if (n % 4 == 0) return 0;
  const u64 odd = odd_part(n);
  const UnitGroup group =
      is_known_prime ? UnitGroup{.phi = n - 1, .omega = 1} : describe_units<Splitter>(odd, trial);
  if (group.omega > 1) return 0;
  const u64 prime = group.phi == odd - 1 ? odd : without_common_factor(odd, odd_part(group.phi));
  u32 tests = 0;
  for_each_prime_factor<Splitter>(odd_part(group.phi), trial, [&](OddDivisor<u64> q) {
    slot(tests++) = q.quotient(group.phi);
  });
  // One loop serves all candidates, so that the lanes of a warp take their powers together.
  u32 g = 1;
  bool has_failed = true;
  for (u32 passed = 0; has_failed || passed < tests; ++passed) {
    if (has_failed) {
      do g = next_nonsquare(g, prime);
      while ((g | n) % 2 == 0);
      if (tests == 0) break;
      passed = 0;
    }
    has_failed = use_doubles && FloatingRing::serves(odd, g)
                     ? FloatingRing(odd, g).is_unit_power(slot(passed))
                     : WordRing<u64>(odd, g).is_unit_power(slot(passed));
  }
  return g;
}

}  // namespace nimbit
