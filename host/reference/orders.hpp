// The powers of a base modulo any N. Small N are settled by listing the powers. For larger N,
// primes are divided out of Euler's function for as long as the power stays 1, which certifies the
// order. Nothing is assumed about how orders combine, or grow with the powers of a prime.
#pragma once

#include "host/reference/number_theory.hpp"

namespace nimbit::reference {

// A fraction in lowest terms.
struct Ratio {
  Ratio(std::int64_t above, Number below = 1)  // NOLINT(google-explicit-constructor)
      : numerator(above), denominator(below) {}

  std::int64_t numerator;
  Number denominator;
};

// The members have the meanings of the statistics of the same names.
struct Powers {
  Number phi;
  Number order;
  Number period;
  int sign;
  Number cycle;
};

Powers describe_powers(Ratio base, Number modulus);

// The cycles of x -> base * x, other than {0}.
Number count_cosets(Ratio base, Number modulus);

}  // namespace nimbit::reference
