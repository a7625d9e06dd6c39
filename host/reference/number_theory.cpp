#include "host/reference/number_theory.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

namespace nimbit::reference {
namespace {

constexpr Number kTrialLimit = 500;

Number product(Number a, Number b, Number modulus) {
  if ((a | b) >> 32 == 0) return a * b % modulus;
  return static_cast<Number>(Wide{a} * b % modulus);
}

// Pollard's rho. n must be composite, with no factor below kTrialLimit.
Number proper_divisor(Number n) {
  constexpr int kBatch = 32;
  for (Number shift = 1;; ++shift) {
    const auto next = [&](Number x) { return static_cast<Number>((Wide{x} * x + shift) % n); };
    // A batch can catch every prime at once, so later attempts go a step at a time.
    const int batch = shift == 1 ? kBatch : 1;
    Number tortoise = 2;
    Number hare = 2;
    Number divisor = 1;
    while (divisor == 1) {
      Number gaps = 1;
      for (int i = 0; i < batch; ++i) {
        tortoise = next(tortoise);
        hare = next(next(hare));
        gaps = product(gaps, std::max(tortoise, hare) - std::min(tortoise, hare), n);
      }
      divisor = std::gcd(gaps, n);
    }
    if (divisor != n) return divisor;
  }
}

}  // namespace

Number power(Number base, Wide exponent, Number modulus) {
  Number result = 1 % modulus;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = product(result, base, modulus);
    base = product(base, base, modulus);
  }
  return result;
}

// No composite below 3 * 10^23 passes the first twelve primes (Sorenson and Webster), and none
// below 25326001 the first three (Pomerance, Selfridge and Wagstaff).
bool is_prime(Number n) {
  constexpr std::array<Number, 12> kBases{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  if (n < 2) return false;
  for (const Number base : kBases) {
    if (n % base == 0) return n == base;
  }
  Number odd = n - 1;
  while (odd % 2 == 0) odd /= 2;
  return std::ranges::all_of(std::span(kBases).first(n < 25'326'001 ? 3 : kBases.size()),
                             [&](Number base) {
                               Number x = power(base, odd, n);
                               if (x == 1) return true;
                               for (Number exponent = odd; exponent != n - 1; exponent *= 2) {
                                 if (x == n - 1) return true;
                                 x = product(x, x, n);
                               }
                               return false;
                             });
}

std::vector<Number> prime_factors(Number n) {
  std::vector<Number> primes;
  Number d = 2;
  for (; d < kTrialLimit && d * d <= n; d += d == 2 ? 1 : 2) {
    if (n % d == 0) primes.push_back(d);
    while (n % d == 0) n /= d;
  }
  for (std::vector<Number> left{n}; !left.empty();) {
    const Number part = left.back();
    left.pop_back();
    if (part == 1) continue;
    if (part < d * d || is_prime(part)) {
      primes.push_back(part);
    } else {
      left.push_back(proper_divisor(part));
      left.push_back(part / left.back());
    }
  }
  std::ranges::sort(primes);
  primes.erase(std::unique(primes.begin(), primes.end()), primes.end());
  return primes;
}

Number totient(Number n) {
  Number phi = n;
  for (const Number prime : prime_factors(n)) phi -= phi / prime;
  return phi;
}

Number carmichael(Number n) {
  Number lambda = 1;
  for (const Number prime : prime_factors(n)) {
    Number part = prime;
    while (n / part % prime == 0) part *= prime;
    const Number phi = part / prime * (prime - 1);
    lambda = std::lcm(lambda, part % 8 == 0 ? phi / 2 : phi);
  }
  return lambda;
}

Number least_root(Number n) {
  const Number phi = totient(n);
  if (n == 1 || carmichael(n) != phi) return 0;
  const std::vector<Number> primes = prime_factors(phi);
  for (Number g = 1;; ++g) {
    const auto falls_short = [&](Number q) { return power(g, phi / q, n) == 1; };
    if (std::gcd(g, n) == 1 && std::ranges::none_of(primes, falls_short)) return g;
  }
}

}  // namespace nimbit::reference
