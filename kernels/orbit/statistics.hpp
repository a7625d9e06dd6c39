// The statistics of an orbit, as functions of the order of 2 modulo N = 2m - 1.
#pragma once

#include "kernels/orbit/order.hpp"

namespace nimbit {

enum class StatKind : u8 { kSteps, kPeriod, kOrder, kCoaches, kSum, kGo, kTerm };

struct Stat {
  StatKind kind = StatKind::kPeriod;
  u64 index = 0;  // the K of term:K

  // Whether the values may exceed 64 bits. Only these statistics may need a walk along the orbit.
  [[nodiscard]] NIMBIT_HD bool wide() const {
    return kind == StatKind::kSum || kind == StatKind::kGo;
  }

  bool operator==(const Stat&) const = default;
};

// 2m - 1, which is right for m = 2^63 too: the product wraps to 0.
NIMBIT_HD inline u64 modulus_of(u64 m) { return 2 * m - 1; }

NIMBIT_HD inline u64 orbit_step(u64 m, u64 term) {
  return (term % 2 == 0 ? term : modulus_of(m) - term) / 2;
}

// b(index) = |2^-(index+1) mod N| from index 1 on.
NIMBIT_HD inline u64 orbit_term(u64 m, u64 index) {
  if (index == 0) return m;
  if (m == 1) return 0;
  const Montgomery<u64> ring(modulus_of(m));
  return ring.folded(ring.halve(ring.power_of_half(index)));
}

// |2^exponent mod N|, where a walk along the orbit starts.
NIMBIT_HD inline u64 folded_power(u64 modulus, u64 exponent) {
  const Montgomery<u64> ring(modulus);
  return ring.folded(ring.power_of_two(exponent));
}

// A full orbit needs no factoring: N is prime, and 2 is a square only for N = 8k + 7.
NIMBIT_HD inline void describe_full_orbit(u64 m, OrderParts& parts, Totients& totients) {
  if (m == 1) return;
  parts.include(m % 4 == 0 ? m - 1 : 2 * (m - 1));
  totients.include_prime(modulus_of(m));
}

// With one coach, an orbit holds every number below N/2 that is prime to N, and Moebius inversion
// gives their sum. Other orbits have to be walked, and get 0 here.
NIMBIT_HD inline u128 closed_sum(u64 m, OrderParts parts, Totients totients) {
  if (m <= 2) return m;
  if (totients.phi != 2 * parts.period()) return 0;
  const auto psi = static_cast<u128>(static_cast<i64>(totients.psi));
  return (u128{modulus_of(m)} * totients.phi - psi) / 8;
}

NIMBIT_HD inline u128 statistic(Stat stat, u64 m, OrderParts parts, Totients totients, u128 sum) {
  switch (stat.kind) {
    case StatKind::kSteps:
      return m == 2 ? 1 : parts.period() - 1;
    case StatKind::kPeriod:
      return parts.period();
    case StatKind::kOrder:
      return parts.order();
    case StatKind::kCoaches:
      return totients.phi / 2 / parts.period();
    case StatKind::kSum:
      return sum;
    case StatKind::kGo:
      if (m <= 3) return m == 3 ? 6 : m;
      // Each odd step flips the sign, so their parity is the sign of 2^period.
      return sum * m * (parts.reaches_minus_one() ? 2 : 1);
    case StatKind::kTerm:
      return orbit_term(m, stat.index);
  }
  return 0;
}

// Sum and first maximum of one statistic. The sum has 192 bits: 2^40 values below 2^120 fit.
struct StatTotal {
  u64 sum_low = 0;
  u64 sum_middle = 0;
  u64 sum_high = 0;
  u64 max_low = 0;
  u64 max_high = 0;
  u64 argmax = kMaxU64;

  NIMBIT_HD static StatTotal of(u64 m, u128 value) {
    return {low_word(value), high_word(value), 0, low_word(value), high_word(value), m};
  }

  [[nodiscard]] NIMBIT_HD u128 max() const { return join_words(max_high, max_low); }

  // Associative and commutative, as a parallel reduction needs: ties go to the smaller m.
  NIMBIT_HD friend StatTotal operator+(StatTotal a, StatTotal b) {
    const u128 addend = join_words(b.sum_middle, b.sum_low);
    const u128 sum = join_words(a.sum_middle, a.sum_low) + addend;
    const bool first = a.max() > b.max() || (a.max() == b.max() && a.argmax < b.argmax);
    return {low_word(sum),
            high_word(sum),
            a.sum_high + b.sum_high + (sum < addend ? 1 : 0),
            first ? a.max_low : b.max_low,
            first ? a.max_high : b.max_high,
            first ? a.argmax : b.argmax};
  }
};

}  // namespace nimbit
