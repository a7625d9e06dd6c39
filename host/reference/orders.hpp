// The powers of a base modulo any N. Small N are settled by listing the powers. For larger N,
// primes are divided out of Euler's function for as long as the power stays 1, which certifies the
// order. Nothing is assumed about how orders combine, or grow with the powers of a prime.
#pragma once

#include "host/reference/number_theory.hpp"

namespace nimbit::reference {

// The members have the meanings of the statistics of the same names.
struct Powers {
  Number phi;
  Number order;
  Number period;
  int sign;
  Number cycle;
};

Powers describe_powers(std::int64_t base, Number modulus);

// The cycles of x -> base * x, other than {0}.
Number count_cosets(std::int64_t base, Number modulus);

}  // namespace nimbit::reference
