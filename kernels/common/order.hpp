// The order of 2 modulo primes and, assembled from its prime powers, modulo any odd N.
#pragma once

#include "kernels/common/factor.hpp"

namespace nimbit {

template <class Word>
NIMBIT_HD Word order_modulo_prime(Word prime, TrialPrimes trial) {
  const Montgomery<Word> ring(prime);
  Word order = prime - 1;
  // 2 is a square exactly modulo the primes 8k + 1 and 8k + 7.
  if (prime % 8 == 1 || prime % 8 == 7) {
    order /= 2;
    while (order % 2 == 0 && ring.power_of_two(order / 2) == ring.one()) order /= 2;
  }
  for_each_prime_factor(odd_part<Word>(prime - 1), trial, [&](OddDivisor<Word> q) {
    while (q.divides(order) && ring.power_of_two(q.quotient(order)) == ring.one()) {
      order = q.quotient(order);
    }
  });
  return order;
}

// The order modulo `power` = p^e from the order modulo p^(e-1). It is tested, not assumed: it does
// not grow from 1093 to 1093^2, nor from 3511 to 3511^2.
NIMBIT_HD inline u64 lift_order(u64 order, u64 prime, u64 power) {
  const Montgomery<u64> ring(power);
  return ring.power_of_two(order) == ring.one() ? order : order * prime;
}

// The order of 2 modulo N, built up as the lcm over the prime powers of N.
struct OrderParts {
  u64 odd = 1;   // the odd part of the order
  u64 twos = 0;  // bit v: the order modulo some prime of N holds exactly 2^v

  NIMBIT_HD void include(u64 order) {
    twos |= order & (0 - order);
    const u64 other = odd_part(order);
    if (odd == 1) {
      odd = other;
    } else {
      odd *= odd_divisor(odd_gcd(odd, other)).quotient(other);
    }
  }

  [[nodiscard]] NIMBIT_HD u64 order() const { return odd << highest_bit(twos | 1); }

  // -1 is a power of 2 exactly when every prime of N holds the same power of 2, above 2^0.
  [[nodiscard]] NIMBIT_HD bool reaches_minus_one() const {
    // One comparison, since a branch here could not be predicted.
    return ((twos & (twos - 1)) | (twos & 1) | (twos == 0 ? 1 : 0)) == 0;
  }

  [[nodiscard]] NIMBIT_HD u64 period() const { return order() >> (reaches_minus_one() ? 1 : 0); }
};

// Two multiplicative functions of N, for `coaches` and the closed form of `sum`.
struct Totients {
  u64 phi = 1;
  u64 psi = 1;  // the product of 1 - p over the primes of N, modulo 2^64

  NIMBIT_HD void include_prime(u64 prime) {
    phi *= prime - 1;
    psi *= 1 - prime;
  }

  NIMBIT_HD void include_repeat(u64 prime) { phi *= prime; }
};

// Takes the whole power of a prime that divides `rest` out of it and into the parts.
NIMBIT_HD inline void include_prime_power(OddDivisor<u64> prime, u64 order, u64& rest,
                                          OrderParts& parts, Totients& totients) {
  totients.include_prime(prime.value);
  rest = prime.quotient(rest);
  for (u64 power = prime.value; prime.divides(rest); rest = prime.quotient(rest)) {
    power *= prime.value;
    order = lift_order(order, prime.value, power);
    totients.include_repeat(prime.value);
  }
  parts.include(order);
}

}  // namespace nimbit
