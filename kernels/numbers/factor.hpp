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
  return passes_squarings(ring, base == 2 ? ring.power_of_two(odd) : ring.power_of(encoded, odd));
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

inline constexpr u32 kMostWitnesses = 7;

// Whether an odd n >= 3 passes the witnesses from the index `first` to end - 1.
template <class Word>
NIMBIT_HD bool passes_witnesses(Word n, u32 first, u32 end) {
  const Montgomery<Word> ring(n);
  for (u32 index = first; index < end && witness(n, index) != 0; ++index) {
    if (!is_strong_probable_prime<Word>(ring, witness(n, index))) return false;
  }
  return true;
}

template <class Word>
NIMBIT_HD bool is_odd_prime(Word n) {
  return passes_witnesses(n, 0, kMostWitnesses);
}

// Brent's rho on x -> x^2 + shift. A walk can be left and taken up again after any batch of steps.
template <class Word>
struct RhoWalk {
  Word runner = 1;
  Word mark = 1;  // the runner when the number of steps was last a power of 2
  u32 steps = 0;
  u16 shift = 1;
  u16 batch = 64;  // the steps that share one gcd

  // Takes a batch. Returns 1, or the smaller of two factors whose product is the modulus.
  NIMBIT_HD Word advance(const Montgomery<Word>& ring) {
    if ((steps & (steps - 1)) == 0) mark = runner;
    Word x = runner;
    Word product = ring.one();
    for (u32 i = 0; i < batch; ++i) {
      x = ring.add(ring.multiply(x, x), shift);
      product = ring.multiply(product, x > mark ? x - mark : mark - x);
    }
    if (product == 0) {
      // The walk closed its cycle modulo every prime, so try shorter batches, then another shift.
      batch /= 2;
      if (batch == 0) *this = {.shift = static_cast<u16>(shift + 1)};
      return 1;
    }
    runner = x;
    steps += batch;
    const Word divisor = odd_gcd(odd_part(product), ring.modulus());
    return divisor == 1 ? 1 : lesser(divisor, odd_divisor(divisor).quotient(ring.modulus()));
  }
};

// Some prime factor of an odd n that has none up to `cleared`, which is at least
// kLeastSievingBound.
template <class Word>
NIMBIT_HD Word rough_prime_factor(Word n, u32 cleared) {
  while (n > u64{cleared} * cleared && !is_odd_prime(n)) {
    const Montgomery<Word> ring(n);
    RhoWalk<Word> walk;
    do n = walk.advance(ring);
    while (n == 1);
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
