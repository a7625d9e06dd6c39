// Primality and factoring of single words. Nothing here keeps an array, so that a device thread
// can run it from registers.
#pragma once

#include "kernels/numbers/divisor.hpp"
#include "kernels/numbers/montgomery.hpp"

namespace nimbit {

// The squaring phase of a Miller-Rabin test of n. `x` is the base raised to the odd part of n - 1.
template <class Word>
NIMBIT_HD bool passes_squarings(const Montgomery<Word>& ring, Word x) {
  if (x == ring.one()) return true;
  for (u32 squarings = lowest_bit(ring.modulus() - 1); squarings > 0; --squarings) {
    if (x == ring.minus_one()) return true;
    x = ring.multiply(x, x);
  }
  return false;
}

template <class Word>
NIMBIT_HD bool is_strong_probable_prime(const Montgomery<Word>& ring, Word base) {
  const Word odd = odd_part<Word>(ring.modulus() - 1);
  const Word encoded = ring.encode(base);
  if (encoded == 0) return true;
  return passes_squarings(ring, base == 2 ? ring.power_of_two(odd) : ring.power(odd, [&](Word y) {
    return ring.multiply(y, encoded);
  }));
}

// Miller-Rabin bases that no composite passes: Jaeschke's for n below 4759123141 and below
// 1122004669633, Sinclair's for every 64-bit n. Zero ends a list.
NIMBIT_HD inline u32 witness(u64 n, u32 index) {
  const auto pick = [n](u32 small, u32 medium, u32 large) {
    if (n < 4'759'123'141) return small;
    return n < 1'122'004'669'633 ? medium : large;
  };
  switch (index) {
    case 0:
      return 2;
    case 1:
      return pick(7, 13, 325);
    case 2:
      return pick(61, 23, 9375);
    case 3:
      return pick(0, 1'662'803, 28'178);
    case 4:
      return pick(0, 0, 450'775);
    case 5:
      return pick(0, 0, 9'780'504);
    case 6:
      return pick(0, 0, 1'795'265'022);
    default:
      return 0;
  }
}

// For odd n >= 3.
template <class Word>
NIMBIT_HD bool is_odd_prime(Word n) {
  const Montgomery<Word> ring(n);
  for (u32 index = 0; witness(n, index) != 0; ++index) {
    if (!is_strong_probable_prime<Word>(ring, witness(n, index))) return false;
  }
  return true;
}

// One run of Brent's rho on x -> x^2 + shift: a divisor above 1, which is n itself on failure.
template <class Word>
NIMBIT_HD Word rho_attempt(const Montgomery<Word>& ring, Word shift) {
  constexpr u32 kStepsPerGcd = 128;
  const Word n = ring.modulus();
  const auto step = [&](Word x) { return ring.add(ring.multiply(x, x), shift); };
  const auto gap = [](Word a, Word b) { return a > b ? a - b : b - a; };
  const auto common = [n](Word x) { return x == 0 ? n : odd_gcd(odd_part(x), n); };
  Word runner = shift;
  for (u64 length = kStepsPerGcd;; length *= 2) {
    const Word mark = runner;
    for (u64 done = 0; done < length; done += kStepsPerGcd) {
      Word replay = runner;
      Word product = ring.one();
      for (u32 i = 0; i < kStepsPerGcd; ++i) {
        runner = step(runner);
        product = ring.multiply(product, gap(mark, runner));
      }
      Word divisor = common(product);
      if (divisor == 1) continue;
      if (divisor != n) return divisor;
      // The gcd went from 1 to n within one batch, so repeat the batch with a gcd at every step.
      do {
        replay = step(replay);
        divisor = common(gap(mark, replay));
      } while (divisor == 1);
      return divisor;
    }
  }
}

// Some prime factor of an odd n that has none up to `cleared`, which is at least
// kLeastSievingBound.
template <class Word>
NIMBIT_HD Word rough_prime_factor(Word n, u32 cleared) {
  while (n > u64{cleared} * cleared && !is_odd_prime(n)) {
    const Montgomery<Word> ring(n);
    Word divisor = n;
    for (Word shift = 1; divisor == n; ++shift) divisor = rho_attempt(ring, shift);
    n = lesser(divisor, odd_divisor(divisor).quotient(n));
  }
  return n;
}

// Rho can fail on tiny primes, so those up to here are always found by division or by a sieve.
inline constexpr u32 kLeastSievingBound = 256;

// The primes still to be tried by division; after them, no factor up to `bound` is left.
struct TrialPrimes {
  const SievingPrime* next;
  const SievingPrime* end;
  u32 bound;
};

struct ByRho {
  template <class Word>
  NIMBIT_HD static Word prime_factor(Word n, u32 cleared) {
    return rough_prime_factor(n, cleared);
  }
};

// Calls visit(OddDivisor<Word>) once for each distinct prime factor of an odd number.
template <class Splitter = ByRho, class Word, class Visit>
NIMBIT_HD void for_each_prime_factor(Word rest, TrialPrimes trial, Visit visit) {
  while (rest > 1) {
    // Search first and visit afterwards, so that a warp's lanes reconverge before the visit.
    OddDivisor<Word> factor{.value = 0, .inverse = 0};
    while (factor.value == 0 && trial.next != trial.end) {
      const auto candidate = trial.next->template divisor<Word>();
      if (candidate.value * candidate.value > rest) break;
      if (candidate.divides(rest)) factor = candidate;
      ++trial.next;
    }
    if (factor.value == 0) {
      factor = odd_divisor(static_cast<Word>(
          trial.next != trial.end ? rest : Splitter::prime_factor(rest, trial.bound)));
    }
    rest = factor.strip(rest);
    visit(factor);
  }
}

// Trial primes stay below this, so that their squares fit a 32-bit word.
inline constexpr u32 kMostTrialBound = 0xFFFF;

}  // namespace nimbit
