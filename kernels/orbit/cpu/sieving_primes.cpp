#include "kernels/orbit/cpu/sieving_primes.hpp"

#include <algorithm>

#include "kernels/numbers/small_primes.hpp"

namespace nimbit::cpu {
namespace {

constexpr u32 kScalarTrialBound = 4096;

std::span<const SievingPrime> up_to(std::span<const SievingPrime> primes, u32 bound) {
  return {primes.begin(), std::ranges::upper_bound(primes, bound, {}, &SievingPrime::prime)};
}

}  // namespace

SievingPrimes::SievingPrimes(u32 largest)
    : bound(largest),
      primes(sieving_primes_up_to(largest)),
      trial_bound(std::min(largest, kMostTrialBound)),
      trial(up_to(primes, trial_bound)) {}

std::size_t SievingPrimes::count_up_to(u64 limit) const {
  return up_to(primes, static_cast<u32>(std::min<u64>(limit, bound))).size();
}

TrialPrimes SievingPrimes::scalar_trial(std::size_t from) const {
  const u32 limit = std::min(bound, kScalarTrialBound);
  const auto list = up_to(primes, limit);
  return {list.data() + std::min(from, list.size()), list.data() + list.size(), limit};
}

}  // namespace nimbit::cpu
