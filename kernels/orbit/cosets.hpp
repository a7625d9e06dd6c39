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

// The gcd of two positive numbers. One division first evens out their sizes.
NIMBIT_HD inline u64 word_gcd(u64 a, u64 b) {
  const u64 small = lesser(a, b);
  const u64 rest = greater(a, b) - divide_words(greater(a, b), small) * small;
  return rest == 0 ? small : odd_gcd(odd_part(small), odd_part(rest)) << lowest_bit(small | rest);
}

// A divisor d of N: the order modulo d, and the phi(d) / order cosets that it adds.
struct CosetTerm {
  u64 order;
  u64 cosets;
};

struct CosetFactor {
  static constexpr u32 kMostInAWord = 15;

  u64 prime;
  u64 order;       // modulo the prime
  u32 exponent;    // in N
  u32 steady;      // the last exponent at which the order is still that
  u32 taken;       // the exponent in the current divisor
  CosetTerm term;  // of the current divisor's part in this prime and the later ones
};

// Visits the divisors of one N that are prime to the base. slot(i) is a CosetFactor& of scratch
// memory, for i below kMostInAWord.
template <class Slot>
class CosetCounter {
 public:
  NIMBIT_HD CosetCounter(u64 n, Base base, Slot slot) : n_(n), base_(base), slot_(slot) {
    if (n % 2 == 0 && !base.has_factor(2)) add_factor(2, 1).exponent = lowest_bit(n);
  }

  // Each odd prime of N has to be added once, with the order modulo it.
  NIMBIT_HD void add_prime(OddDivisor<u64> p, u64 order) {
    if (order == 0) return;
    CosetFactor& factor = add_factor(p.value, order);
    u64 power = p.value;
    for (u64 rest = p.quotient(n_); p.divides(rest); rest = p.quotient(rest), ++factor.exponent) {
      power *= p.value;
      if (factor.steady == factor.exponent && !order_grows(order, power, base_)) ++factor.steady;
    }
  }

  // Calls visit(CosetTerm) for each divisor above 1, and returns the sum of their cosets. The
  // exponents turn like an odometer, so a divisor takes one gcd.
  template <class Visit>
  NIMBIT_HD u64 count(Visit visit) {
    for (u64 cosets = 0;;) {
      u32 next = 0;
      for (; next < factors_ && slot_(next).taken == slot_(next).exponent; ++next)
        slot_(next).taken = 0;
      if (next == factors_) return cosets;
      ++slot_(next).taken;
      CosetTerm term = term_of_power(slot_(next));
      if (next + 1 < factors_ && slot_(next + 1).term.order != 0)
        term = join(term, slot_(next + 1).term);
      for (u32 i = 0; i <= next; ++i) slot_(i).term = term;
      visit(term);
      cosets += term.cosets;
    }
  }

  NIMBIT_HD u64 count() {
    return count([](CosetTerm) {});
  }

 private:
  // The order 0 in its term says that no later prime is taken.
  NIMBIT_HD CosetFactor& add_factor(u64 prime, u64 order) {
    return slot_(factors_++) = {
               .prime = prime, .order = order, .exponent = 1, .steady = 1, .taken = 0, .term = {}};
  }

  [[nodiscard]] NIMBIT_HD CosetTerm term_of_power(const CosetFactor& factor) const {
    u64 phi = factor.prime - 1;
    u64 order = factor.order;
    for (u32 exponent = 2; exponent <= factor.taken; ++exponent) {
      phi *= factor.prime;
      if (exponent > factor.steady) order *= factor.prime;
    }
    if (factor.prime == 2) order = order_modulo_power_of_two(factor.taken, base_);
    return {.order = order, .cosets = divide_words(phi, order)};
  }

  // The term of a product of two coprime divisors.
  NIMBIT_HD static CosetTerm join(CosetTerm a, CosetTerm b) {
    const u64 common = word_gcd(a.order, b.order);
    return {.order = divide_words(a.order, common) * b.order,
            .cosets = a.cosets * b.cosets * common};
  }

  u64 n_;
  Base base_;
  Slot slot_;
  u32 factors_ = 0;
};

// Factors N by itself.
template <class Splitter, class Slot>
NIMBIT_HD u64 count_cosets(u64 n, Base base, TrialPrimes trial, Slot slot) {
  CosetCounter<Slot> counter(n, base, slot);
  for_each_prime_factor<Splitter>(odd_part(n), trial, [&](OddDivisor<u64> p) {
    counter.add_prime(p, order_modulo_word<Splitter>(p.value, base, trial));
  });
  return counter.count();
}

}  // namespace nimbit
