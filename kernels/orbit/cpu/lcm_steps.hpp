// The powers of the small primes, each with the factors of the order modulo it. With those at hand,
// the lcm of that order and another takes neither a gcd nor a branch: for each power q^j of a prime
// in the known order, multiply the other by q unless q^j divides it.
#pragma once

#include <vector>

#include "kernels/numbers/base.hpp"
#include "kernels/orbit/cpu/sieving_primes.hpp"

namespace nimbit::cpu {

struct LcmStep {
  u64 inverse;  // of q^j
  u64 limit;    // floor(2^64 / q^j)
  u64 factor;   // q
  u64 power;    // q^j

  [[nodiscard]] bool is_missing_from(u64 order) const { return order * inverse > limit; }
};

// A power of an odd prime. Its steps are what the order gains over that of the power before.
struct PrimePower {
  u64 modulus;
  u64 inverse;  // of the prime
  u64 twos;     // as in BaseOrder
  u32 prime;
  u32 first_step;
  u32 end_step;
  u32 next_prime;  // where the powers of the next prime begin
};

struct PrimePowers {
  // Takes the powers up to `largest` of the first `count` sieving primes, whose orders are set.
  PrimePowers(const SievingPrimes& sieving, std::size_t count, Base base, u64 largest);

  std::vector<PrimePower> powers;
  std::vector<LcmStep> steps;
};

}  // namespace nimbit::cpu
