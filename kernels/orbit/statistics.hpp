// The statistics of a sweep, as functions of the order of the base modulo N.
#pragma once

#include "kernels/numbers/functions.hpp"
#include "kernels/orbit/moduli.hpp"

namespace nimbit {

enum class StatKind : u8 {
  kModulus,
  kPhi,
  kLambda,
  kOmega,
  kRoot,
  kPrime,
  kOrder,
  kPeriod,
  kSign,
  kIndex,
  kCycle,
  kCosets,
  // These are only for orbits.
  kArgument,  // m
  kSteps,
  kCoaches,
  kFull,
  kSum,
  kGo,
  kTerm,

  kFormula,  // a column that is computed from statistics
};

struct Stat {
  StatKind kind = StatKind::kPeriod;
  u64 index = 0;  // the K of term:K, or which formula

  // Whether it may need a walk along the orbit.
  [[nodiscard]] NIMBIT_HD bool needs_sum() const {
    return kind == StatKind::kSum || kind == StatKind::kGo;
  }
  [[nodiscard]] NIMBIT_HD bool needs_order() const {
    return kind > StatKind::kPrime && kind < StatKind::kTerm && kind != StatKind::kCosets &&
           kind != StatKind::kArgument;
  }
  [[nodiscard]] bool needs_totients() const {
    return needs_sum() || kind == StatKind::kCoaches || kind == StatKind::kPhi ||
           kind == StatKind::kPrime || kind == StatKind::kIndex;
  }
  [[nodiscard]] bool needs_units() const {
    return kind == StatKind::kLambda || kind == StatKind::kOmega;
  }
  // Whether it takes the factors of N, which no sieve for orders hands on.
  [[nodiscard]] bool needs_own_factors() const { return needs_units() || kind == StatKind::kRoot; }
  [[nodiscard]] bool needs_cosets() const { return kind == StatKind::kCosets; }

  // Whether a value may be negative or exceed 64 bits.
  [[nodiscard]] NIMBIT_HD bool wide() const {
    return needs_sum() || kind == StatKind::kSign || kind == StatKind::kFormula;
  }

  bool operator==(const Stat&) const = default;
};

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

// With one coach, an orbit holds every number below N/2 that is prime to N, and Moebius inversion
// gives their sum. Other orbits have to be walked, and get 0 here.
NIMBIT_HD inline u128 closed_sum(u64 m, BaseOrder order, Totients totients) {
  if (m <= 2) return m;
  if (totients.phi != 2 * order.period()) return 0;
  const auto psi = static_cast<u128>(static_cast<i64>(totients.psi));
  return (u128{modulus_of(m)} * totients.phi - psi) / 8;
}

// A statistic that is not wide() and takes no work of its own.
NIMBIT_HD inline u64 narrow_statistic(Stat stat, u64 n, BaseOrder order, Totients totients) {
  switch (stat.kind) {
    case StatKind::kPhi:
      return totients.phi;
    case StatKind::kPrime:
      return totients.phi == n - 1 ? 1 : 0;
    case StatKind::kOrder:
      return order.order();
    case StatKind::kPeriod:
      return order.period();
    case StatKind::kIndex:
      return order.shares_factor() ? 0 : divide_words(totients.phi, order.cycle);
    case StatKind::kCycle:
      return order.cycle;
    case StatKind::kArgument:
      return n / 2 + 1;
    case StatKind::kSteps:
      return n == 3 ? 1 : order.period() - 1;
    case StatKind::kCoaches:
      return divide_words(totients.phi / 2, greater<u64>(order.period(), 1));
    case StatKind::kFull:
      return Moduli{Subset::kFull}.selects(n, order, totients) ? 1 : 0;
    case StatKind::kTerm:
      return orbit_term(n / 2 + 1, stat.index);
    default:
      return n;
  }
}

// `counted` is the one value that takes work of its own: the orbit's sum, or the cosets.
NIMBIT_HD inline i128 statistic(Stat stat, u64 n, BaseOrder order, Totients totients,
                                u128 counted) {
  const u64 m = n / 2 + 1;
  switch (stat.kind) {
    case StatKind::kSign:
      if (order.shares_factor()) return 0;
      return order.reaches_minus_one() ? -1 : 1;
    case StatKind::kCosets:
    case StatKind::kSum:
      return static_cast<i128>(counted);
    case StatKind::kGo:
      if (m <= 3) return m == 3 ? 6 : m;
      // Each odd step flips the sign, so their parity is the sign of 2^period.
      return static_cast<i128>(counted * m * (order.reaches_minus_one() ? 2 : 1));
    default:
      return narrow_statistic(stat, n, order, totients);
  }
}

// A statistic from N alone, by factoring it. It is none of the root, the cosets and the sums.
template <class Splitter>
NIMBIT_HD i128 statistic_alone(Stat stat, u64 n, Base base, TrialPrimes trial) {
  if (stat.kind >= StatKind::kPhi && stat.kind <= StatKind::kPrime) {
    const UnitGroup group = describe_units<Splitter>(n, trial);
    if (stat.kind == StatKind::kLambda) return group.lambda();
    if (stat.kind == StatKind::kOmega) return group.omega;
    return narrow_statistic(stat, n, {}, {.phi = group.phi});
  }
  Totients totients;
  const BaseOrder order = describe_modulus<Splitter>(n, base, trial, totients);
  return statistic(stat, n, order, totients, 0);
}

}  // namespace nimbit
