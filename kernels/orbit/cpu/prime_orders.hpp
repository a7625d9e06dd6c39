// The order of the base modulo each prime p of a batch that is too scattered for a sieve. The prime
// factors of p - 1 are found by trial division and elliptic curves, and tested in a PowerQueue.
#pragma once

#include <span>
#include <vector>

#include "kernels/orbit/cpu/power_queue.hpp"
#include "kernels/orbit/cpu/sieving_primes.hpp"

namespace nimbit::cpu {

class PrimeOrders {
 public:
  PrimeOrders(const SievingPrimes& sieving, Base base) : sieving_(sieving), queue_(base) {}

  // Takes odd primes in any order. The result is valid until the next call.
  std::span<const u64> compute(std::span<const u64> primes);

 private:
  void start();
  std::size_t scan_small_factors();
  void divide_rest(u32 owner, std::size_t from);
  void finish_rests();
  void test(u32 owner, OddDivisor<u64> factor);

  const SievingPrimes& sieving_;
  PowerQueue queue_;
  std::span<const u64> primes_;
  std::vector<u64> orders_;
  std::vector<u64> rests_;   // the part of p - 1 that is not factored yet
  std::vector<u32> owners_;  // places in the batch
};

}  // namespace nimbit::cpu
