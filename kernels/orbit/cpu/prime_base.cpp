#include "kernels/orbit/cpu/prime_base.hpp"

#include <algorithm>

#include "kernels/orbit/base_primes.hpp"

namespace nimbit::cpu {
namespace {

constexpr u32 kScalarTrialBound = 4096;

std::vector<BasePrime> base_primes_up_to(u32 bound) {
  const std::vector<u32> plain = odd_primes_up_to(bound);
  std::vector<BasePrime> primes(plain.size());
  std::ranges::transform(plain, primes.begin(), base_prime);
  return primes;
}

std::span<const BasePrime> up_to(std::span<const BasePrime> primes, u32 bound) {
  return {primes.begin(), std::ranges::upper_bound(primes, bound, {}, &BasePrime::prime)};
}

}  // namespace

PrimeBase::PrimeBase(u32 largest)
    : bound(largest),
      primes(base_primes_up_to(largest)),
      trial_bound(std::min(largest, kMostTrialBound)),
      trial(up_to(primes, trial_bound)) {}

TrialPrimes PrimeBase::scalar_trial(std::size_t from) const {
  const u32 limit = std::min(bound, kScalarTrialBound);
  const auto list = up_to(primes, limit);
  return {list.data() + std::min(from, list.size()), list.data() + list.size(), limit};
}

}  // namespace nimbit::cpu
