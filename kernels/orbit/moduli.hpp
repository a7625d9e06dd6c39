// Which moduli a sweep visits. Its *arguments* are either the m of orbits, with the modulus
// N = 2m - 1, or the moduli N themselves.
#pragma once

#include "kernels/base/window.hpp"
#include "kernels/numbers/order.hpp"

namespace nimbit {

// 2m - 1, which is right for m = 2^63 too: the product wraps to 0.
NIMBIT_HD inline u64 modulus_of(u64 m) { return 2 * m - 1; }

enum class Subset : u8 {
  kAll,
  kPrimes,
  kFull,       // only for orbits: N is 1, or a prime with 2 or -2 as a primitive root
  kPrimitive,  // the primes with the base as a primitive root
};

struct Moduli {
  Subset selection = Subset::kAll;
  bool of_orbits = true;
  Base base = 2;  // 2 for orbits

  [[nodiscard]] NIMBIT_HD u64 at(u64 argument) const {
    return of_orbits ? modulus_of(argument) : argument;
  }

  // The residue of the arguments whose modulus is a multiple of this odd number.
  template <class Word>
  [[nodiscard]] NIMBIT_HD Word residue(Word odd) const {
    return of_orbits ? odd / 2 + 1 : 0;
  }

  [[nodiscard]] NIMBIT_HD bool selects(u64 n, BaseOrder order, Totients totients) const {
    switch (selection) {
      case Subset::kPrimes:
        return totients.phi == n - 1;
      case Subset::kFull:
        return n == 1 || order.period() == n / 2;
      case Subset::kPrimitive:
        return n > 1 && order.order() == n - 1;
      case Subset::kAll:
        break;
    }
    return true;
  }

  // The rest is for the selections of primes. They are sieved by the m of N = 2m - 1 whatever the
  // arguments are. If those are moduli, m = 1 stands for the prime 2.

  [[nodiscard]] Window prime_window(Window arguments) const {
    if (of_orbits) return arguments;
    const u64 first = arguments.first <= 2 ? 1 : arguments.first / 2 + 1;
    const u64 last = arguments.last() == 1 ? 0 : divide_up(arguments.last(), 2);
    return {first, last + 1 - first};
  }

  [[nodiscard]] NIMBIT_HD u64 argument_of(u64 m) const {
    return of_orbits ? m : greater<u64>(modulus_of(m), 2);
  }

  [[nodiscard]] bool selects_first_m() const {
    if (of_orbits) return selection == Subset::kFull;
    return selection == Subset::kPrimes || !base.has_factor(2);
  }

  // Whether an odd prime passes the part of the selection that quadratic reciprocity decides. What
  // remains for kFull and kPrimitive is that base^((N-1)/q) != 1 for each odd prime q of N - 1.
  [[nodiscard]] NIMBIT_HD bool may_select(u64 n) const {
    if (selection == Subset::kFull) return n % 8 != 1;
    return selection != Subset::kPrimitive || jacobi(base, n) == -1;
  }

  // The order modulo a selected odd prime, where the selection implies it: not for kPrimes.
  [[nodiscard]] NIMBIT_HD u64 implied_order(u64 prime) const {
    return (prime - 1) >> (selection == Subset::kFull && prime % 8 == 7 ? 1 : 0);
  }

  // Describes the modulus that m = 1 stands for.
  NIMBIT_HD BaseOrder describe_first_m(Totients& totients) const {
    OrderParts parts;
    u64 n = of_orbits ? 1 : 2;
    include_power_of_two(base, n, parts, totients);
    return parts.finished();
  }
};

}  // namespace nimbit
