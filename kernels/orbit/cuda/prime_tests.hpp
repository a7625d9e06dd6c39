// Tests base^((p-1)/q) = 1 for many primes p and each prime q of p - 1. That gives the order modulo
// p, or, stopping at the first 1, whether p is selected.
#pragma once

#include "kernels/orbit/cuda/factorer.hpp"
#include "kernels/orbit/cuda/prime_sieve.hpp"

namespace nimbit::cuda {

class PrimeTests {
 public:
  // For up to `capacity` primes at once, of which none is above `largest`.
  PrimeTests(Stream& stream, const SievingView& sieving, Factorer::Start start, u64 capacity,
             u64 largest);

  // These two factor p - 1 by a sieve. Each result is valid until the next call. m = 1 passes, and
  // gets the order 1.
  DeviceSpan<const u32> keep_passing(Steps& steps, const Candidates& candidates);
  DeviceSpan<const u64> orders(const Candidates& candidates);

  // This begins with trial division, and takes any number of odd primes.
  void find_orders(DeviceSpan<const u64> primes, DeviceSpan<u64> orders);

 private:
  // Lists the sieving primes of each p - 1, and returns the p.
  DeviceSpan<u64> sieve(const Candidates& candidates);

  // Writes the orders, which may replace the primes. If `orders` is empty, it writes passed_.
  void test(DeviceSpan<const u64> primes, u64 largest, DeviceSpan<u64> orders);

  Stream& stream_;
  SievingView sieving_;
  u64 largest_;
  Factorer factorer_;
  DeviceArray<u8> passed_;
  DeviceArray<u32> kept_;
  DeviceArray<u64> numbers_;  // the primes of the candidates, and then their orders
};

}  // namespace nimbit::cuda
