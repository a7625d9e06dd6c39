// The multiplicative order of a base modulo any N. Modulo a prime p, the order divides p - 1, so
// start there and divide out each prime q for as long as base^(order/q) = 1. Modulo N, the order is
// the lcm of the orders modulo the prime powers of N. A prime that divides the base has "order" 0.
#pragma once

#include "kernels/numbers/factor.hpp"
#include "kernels/numbers/rings.hpp"

namespace nimbit {

template <class Splitter = ByRho, class Word>
NIMBIT_HD Word order_modulo_prime(Word odd_prime, Base base, TrialPrimes trial) {
  const int symbol = jacobi(base, odd_prime);
  if (symbol == 0) return 0;
  const WordRing<Word> ring(odd_prime, base);
  Word order = symbol == 1 ? odd_prime / 2 : odd_prime - 1;
  while (symbol == 1 && order % 2 == 0 && ring.is_unit_power(order / 2)) order /= 2;
  for_each_prime_factor<Splitter>(odd_part(order), trial, [&](OddDivisor<Word> q) {
    while (q.divides(order) && ring.is_unit_power(q.quotient(order))) order = q.quotient(order);
  });
  return order;
}

// The order modulo an odd prime, found in the narrowest words that hold the prime.
template <class Splitter>
NIMBIT_HD u64 order_modulo_word(u64 odd_prime, Base base, TrialPrimes trial) {
  if (odd_prime <= kMaxU32)
    return order_modulo_prime<Splitter>(static_cast<u32>(odd_prime), base, trial);
  return order_modulo_prime<Splitter>(odd_prime, base, trial);
}

// Whether the order modulo `power` = p^e is p times that modulo p^(e-1); else the two are equal.
// Once it has grown, it grows with every e. It fails to grow at e = 2 only for a Wieferich prime,
// and every base has its own, so this has to be tested.
NIMBIT_HD inline bool order_grows(u64 order, u64 power, Base base) {
  return order != 0 && !WordRing<u64>(power, base).is_unit_power(order);
}

// For an odd base and an exponent below 64.
NIMBIT_HD inline u64 order_modulo_power_of_two(u32 exponent, Base base) {
  u64 order = 1;
  for (u64 x = base.as_word(); (x & low_bits(exponent)) != 1; x *= x) order *= 2;
  return order;
}

// a / gcd(a, b), for odd numbers.
template <class Word>
NIMBIT_HD Word without_common_factor(Word a, Word b) {
  return odd_divisor(odd_gcd(a, b)).quotient(a);
}

// What the statistics need to know about the order modulo N.
struct BaseOrder {
  static constexpr u64 kSharesFactor = u64{1} << 63;  // no order is a multiple of this

  u64 cycle = 1;  // the order modulo N without the primes of the base
  u64 twos = 0;   // bit v is set if the order modulo some prime of N is 2^v times an odd number

  NIMBIT_HD static u64 twos_of(u64 order) {
    return order == 0 ? kSharesFactor : order & (0 - order);
  }

  NIMBIT_HD static BaseOrder of_prime(u64 order) {
    return {greater<u64>(order, 1), twos_of(order)};
  }

  // Whether N and the base have a common factor.
  [[nodiscard]] NIMBIT_HD bool shares_factor() const { return twos >= kSharesFactor; }

  [[nodiscard]] NIMBIT_HD u64 order() const { return shares_factor() ? 0 : cycle; }

  // -1 is a power of the base exactly when the orders modulo all primes of N share one v >= 1.
  [[nodiscard]] NIMBIT_HD bool reaches_minus_one() const {
    // One comparison, since a branch here could not be predicted.
    return ((twos & (twos - 1)) | (twos & 1) | (twos == 0 ? 1 : 0)) == 0;
  }

  [[nodiscard]] NIMBIT_HD u64 period() const { return order() >> (reaches_minus_one() ? 1 : 0); }
};

// A BaseOrder in the making: the lcm over the prime powers of N that have been included.
struct OrderParts {
  u64 odd = 1;   // the odd part of the lcm
  u64 twos = 0;  // as in BaseOrder

  NIMBIT_HD void include(u64 order) {
    twos |= BaseOrder::twos_of(order);
    if (order == 0) return;
    const u64 other = odd_part(order);
    if (odd == 1) {
      odd = other;
    } else if ((odd | other) <= kMaxU32) {
      odd *= without_common_factor(static_cast<u32>(other), static_cast<u32>(odd));
    } else {
      odd *= without_common_factor(other, odd);
    }
  }

  // The power of 2 in the lcm.
  [[nodiscard]] NIMBIT_HD u64 even() const {
    return u64{1} << highest_bit((twos & ~BaseOrder::kSharesFactor) | 1);
  }

  [[nodiscard]] NIMBIT_HD BaseOrder finished() const { return {odd * even(), twos}; }
};

// Two multiplicative functions of N. The second is for the closed form of `sum`.
struct Totients {
  u64 phi = 1;
  u64 psi = 1;  // the product of 1 - p over the primes of N, modulo 2^64

  NIMBIT_HD static Totients of_prime(u64 prime) { return {prime - 1, 1 - prime}; }

  NIMBIT_HD void include_prime(u64 prime) {
    phi *= prime - 1;
    psi *= 1 - prime;
  }

  NIMBIT_HD void include_repeat(u64 prime) { phi *= prime; }
};

// Divides the whole power of 2 out of `rest`, and records it in `parts` and `totients`.
NIMBIT_HD inline void include_power_of_two(Base base, u64& rest, OrderParts& parts,
                                           Totients& totients) {
  const u32 exponent = lowest_bit(rest);
  if (exponent == 0) return;
  rest >>= exponent;
  totients.include_prime(2);
  totients.include_repeat(u64{1} << (exponent - 1));
  if (base.has_factor(2)) return parts.include(0);
  if (exponent == 1) return;  // modulo 2, every odd number is both 1 and -1
  // Modulo a higher power of 2, only -1 has the power -1. The low bit rules it out for the others.
  const bool is_minus_one = ((base.as_word() + 1) & low_bits(exponent)) == 0;
  parts.twos |= order_modulo_power_of_two(exponent, base) | (is_minus_one ? 0 : 1);
}

// An odd prime with the order modulo it.
struct PrimeOrder {
  OddDivisor<u64> prime;
  u64 order;
  bool grows = false;  // whether the order modulo the prime's square is known to be larger

  NIMBIT_HD static PrimeOrder of(const SievingPrime& p) {
    return {p.divisor(), p.order, p.grows != 0};
  }
};

// As include_power_of_two(), for an odd prime that divides `rest`.
template <class Parts>
NIMBIT_HD void include_prime_power(PrimeOrder known, Base base, u64& rest, Parts& parts,
                                   Totients& totients) {
  const OddDivisor<u64> prime = known.prime;
  totients.include_prime(prime.value);
  rest = prime.quotient(rest);
  for (u64 power = prime.value; prime.divides(rest); rest = prime.quotient(rest)) {
    power *= prime.value;
    known.grows = known.grows || order_grows(known.order, power, base);
    if (known.grows) known.order *= prime.value;
    totients.include_repeat(prime.value);
  }
  parts.include(known.order);
}

// Factors one N by itself, where there is no range to sieve.
template <class Splitter>
NIMBIT_HD BaseOrder describe_modulus(u64 n, Base base, TrialPrimes trial, Totients& totients) {
  OrderParts parts;
  include_power_of_two(base, n, parts, totients);
  for_each_prime_factor<Splitter>(n, trial, [&](OddDivisor<u64> p) {
    include_prime_power({p, order_modulo_word<Splitter>(p.value, base, trial)}, base, n, parts,
                        totients);
  });
  return parts.finished();
}

}  // namespace nimbit
