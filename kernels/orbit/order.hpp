// The multiplicative order of 2 modulo any odd N. Modulo a prime p, the order divides p - 1, so
// start there and divide out each prime q for as long as 2^(order/q) = 1. Modulo N, the order is
// the lcm of the orders modulo the prime powers of N.
#pragma once

#include "kernels/orbit/factor.hpp"

namespace nimbit {

// The order of 2 modulo `prime`. for_each_factor(visit) must visit the odd primes of prime - 1.
template <class Ring, class ForEachFactor>
NIMBIT_HD typename Ring::Word order_from_factors(typename Ring::Word prime,
                                                 ForEachFactor for_each_factor) {
  using Word = typename Ring::Word;
  const Ring ring(prime);
  Word order = prime - 1;
  // 2 is a square exactly modulo the primes 8k + 1 and 8k + 7.
  if (prime % 8 == 1 || prime % 8 == 7) {
    order /= 2;
    while (order % 2 == 0 && ring.is_unit_power(order / 2)) order /= 2;
  }
  for_each_factor([&](OddDivisor<Word> q) {
    while (q.divides(order) && ring.is_unit_power(q.quotient(order))) order = q.quotient(order);
  });
  return order;
}

template <class Word>
NIMBIT_HD Word order_modulo_prime(Word prime, TrialPrimes trial) {
  return order_from_factors<Montgomery<Word>>(
      prime, [&](auto visit) { for_each_prime_factor(odd_part<Word>(prime - 1), trial, visit); });
}

// The order modulo `power` = p^e from the order modulo p^(e-1). It grows by p every time unless p
// is a Wieferich prime, and below 6.7 * 10^15 there are only two (Dorais and Klyve, 2011).
NIMBIT_HD inline u64 lift_order(u64 order, u64 prime, u64 power) {
  const bool wieferich = prime == 1093 || prime == 3511;
  return wieferich && Montgomery<u64>(power).is_unit_power(order) ? order : order * prime;
}

// a / gcd(a, b), for odd numbers.
template <class Word>
NIMBIT_HD Word without_common_factor(Word a, Word b) {
  return odd_divisor(odd_gcd(a, b)).quotient(a);
}

// The order of 2 modulo N, built up as the lcm over the prime powers of N.
struct OrderParts {
  u64 odd = 1;   // the odd part of the order
  u64 twos = 0;  // bit v is set if the order modulo some prime of N is 2^v times an odd number

  NIMBIT_HD void include(u64 order) {
    twos |= order & (0 - order);
    const u64 other = odd_part(order);
    if (odd == 1) {
      odd = other;
    } else if ((odd | other) <= kMaxU32) {
      odd *= without_common_factor(static_cast<u32>(other), static_cast<u32>(odd));
    } else {
      odd *= without_common_factor(other, odd);
    }
  }

  [[nodiscard]] NIMBIT_HD u64 order() const { return odd << highest_bit(twos | 1); }

  // -1 is a power of 2 exactly when the orders modulo all primes of N share one v >= 1 in `twos`.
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

// Divides the whole power of `prime` out of `rest`, and records it in `parts` and `totients`.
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
