#include "kernels/orbit/cpu/prime_orders.hpp"

#include <utility>

#include "kernels/numbers/cpu/large_factors.hpp"

namespace nimbit::cpu {

std::span<const u64> PrimeOrders::compute(std::span<const u64> primes) {
  if (primes.empty()) return {};
  primes_ = primes;
  start();
  const std::size_t next = scan_small_factors();
  for (u32 owner = 0; owner < primes.size(); ++owner) divide_rest(owner, next);
  finish_rests();
  queue_.finish();
  return orders_;
}

void PrimeOrders::start() {
  orders_.resize(primes_.size());
  rests_.resize(primes_.size());
  owners_.resize(primes_.size() + 1);
  queue_.begin(orders_.data());
  for (u32 i = 0; i < primes_.size(); ++i) {
    queue_.start(i, primes_[i]);
    rests_[i] = odd_part(primes_[i] - 1);
  }
}

inline void PrimeOrders::test(u32 owner, OddDivisor<u64> factor) {
  queue_.add(owner, primes_[owner], factor.value, factor.quotient(primes_[owner] - 1));
}

// The smallest factors are found fastest by testing each against the whole batch. Returns the place
// of the first sieving prime that it did not try.
std::size_t PrimeOrders::scan_small_factors() {
  constexpr u32 kScanBound = 61;
  std::size_t next = 0;
  for (; sieving_.primes[next].prime <= kScanBound; ++next) {
    const SievingPrime q = sieving_.primes[next];
    u32* owners = owners_.data();
    u64* rests = rests_.data();
    std::size_t count = 0;
    for (u32 i = 0; i < rests_.size(); ++i) {
      owners[count] = i;
      count += q.divides(rests[i]) ? 1U : 0U;
    }
    for (const u32 owner : std::span(owners, count)) test(owner, q.divisor());
    // Repeated factors would defeat branch prediction, so divide in rounds over a shrinking list.
    while (count > 0) {
      for (const u32 owner : std::span(owners, std::exchange(count, 0))) {
        owners[count] = owner;
        count += q.divides(rests[owner] *= q.inverse) ? 1U : 0U;
      }
    }
  }
  return next;
}

inline void PrimeOrders::divide_rest(u32 owner, std::size_t from) {
  u64& rest = rests_[owner];
  if (rest >= TrialDivision::kLimit) {
    return for_each_prime_factor<ByCurves>(std::exchange(rest, 1), sieving_.scalar_trial(from),
                                           [&](OddDivisor<u64> q) { test(owner, q); });
  }
  while ((from = sieving_.trial.next_divisor(rest, from)) != sieving_.trial.size()) {
    const auto q = sieving_.primes[from++].divisor();
    rest = q.strip(q.quotient(rest));
    test(owner, q);
  }
}

// Factors what is left in rests_. Its prime factors q are large, so the exponents (p-1)/q of their
// tests are short, and the tests are queued together.
void PrimeOrders::finish_rests() {
  for (u32 owner = 0; owner < primes_.size(); ++owner) {
    for_each_prime_factor<ByCurves>(rests_[owner], {nullptr, nullptr, sieving_.trial_bound},
                                    [&](OddDivisor<u64> q) { test(owner, q); });
  }
}

}  // namespace nimbit::cpu
