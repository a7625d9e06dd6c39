#include "host/reference/orders.hpp"

#include <numeric>

namespace nimbit::reference {
namespace {

constexpr Number kMostPowersWalked = 2000;

Number reduced(std::int64_t number, Number modulus) {
  const Number size = static_cast<Number>(number < 0 ? -number : number) % modulus;
  return number < 0 && size != 0 ? modulus - size : size;
}

// For a denominator that is prime to the modulus. Euler's theorem gives its inverse.
Number residue(Ratio base, Number modulus) {
  if (base.denominator == 1) return reduced(base.numerator, modulus);
  const Number inverse = power(base.denominator % modulus, totient(modulus) - 1, modulus);
  return static_cast<Number>(Wide{reduced(base.numerator, modulus)} * inverse % modulus);
}

// The largest divisor of the modulus that is prime to the base.
Number coprime_part(Ratio base, Number modulus) {
  for (const Number part : {reduced(base.numerator, modulus), base.denominator}) {
    while (std::gcd(part, modulus) > 1) modulus /= std::gcd(part, modulus);
  }
  return modulus;
}

// For a base that is prime to the modulus.
Number order_modulo(Ratio base, Number modulus, Number phi) {
  const Number b = residue(base, modulus);
  Number order = 1;
  if (modulus <= kMostPowersWalked) {
    for (Number x = b; x != 1 % modulus; x = x * b % modulus) ++order;
    return order;
  }
  order = phi;
  for (const Number q : prime_factors(phi)) {
    while (order % q == 0 && power(b, order / q, modulus) == 1) order /= q;
  }
  return order;
}

}  // namespace

Powers describe_powers(Ratio base, Number modulus) {
  const Number phi = totient(modulus);
  if (const Number part = coprime_part(base, modulus); part != modulus)
    return {.phi = phi,
            .order = 0,
            .period = 0,
            .sign = 0,
            .cycle = order_modulo(base, part, totient(part))};
  const Number order = order_modulo(base, modulus, phi);
  const bool halves =
      order % 2 == 0 && power(residue(base, modulus), order / 2, modulus) == modulus - 1;
  return {phi, order, halves ? order / 2 : order, halves ? -1 : 1, order};
}

// By Burnside's lemma, the cycles are the mean number of x that a power of the base fixes. The
// power k fixes gcd(base^k - 1, N) of them, which depends only on d = gcd(k, order).
Number count_cosets(Ratio base, Number modulus) {
  modulus = coprime_part(base, modulus);
  const Number order = order_modulo(base, modulus, totient(modulus));
  struct Divisor {
    Number value;  // order / d
    Number phi;    // how many k have this d
  };
  std::vector<Divisor> divisors{{1, 1}};
  for (const Number q : prime_factors(order)) {
    for (std::size_t i = 0; i < divisors.size(); ++i) {
      const Divisor old = divisors[i];
      if (order / old.value % q == 0)
        divisors.push_back({old.value * q, old.phi * (old.value % q == 0 ? q : q - 1)});
    }
  }
  Wide fixed = 0;
  for (const Divisor divisor : divisors) {
    const Number x = power(residue(base, modulus), order / divisor.value, modulus);
    fixed += Wide{divisor.phi} * std::gcd(x == 0 ? 0 : x - 1, modulus);
  }
  return static_cast<Number>(fixed / order) - 1;
}

}  // namespace nimbit::reference
