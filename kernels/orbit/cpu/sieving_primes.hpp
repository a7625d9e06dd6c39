// The small primes of one sweep, in the forms that the CPU's sieves and divisions want.
#pragma once

#include <vector>

#include "kernels/numbers/cpu/trial_division.hpp"
#include "kernels/numbers/factor.hpp"

namespace nimbit::cpu {

struct SievingPrimes {
  explicit SievingPrimes(u32 largest);

  u32 bound;  // `primes` holds every odd prime up to here
  std::vector<SievingPrime> primes;
  u32 trial_bound;  // `trial` holds every odd prime up to here
  TrialDivision trial;

  // A number up to here that no sieving prime divides is prime.
  [[nodiscard]] u64 surely_prime() const { return u64{bound} * bound; }

  // How many of `primes` do not exceed the limit.
  [[nodiscard]] std::size_t count_up_to(u64 limit) const;

  // A shorter list for trial division without SIMD, where rho becomes the faster much sooner.
  [[nodiscard]] TrialPrimes scalar_trial(std::size_t from) const;
};

}  // namespace nimbit::cpu
