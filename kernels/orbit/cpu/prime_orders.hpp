// The order of 2 modulo each prime p of a batch: p - 1, divided by each of its primes q for as long
// as the power of 2 stays 1. The q are found by a sieve or by trial division. Tests of 2^((p-1)/q)
// = 1 are independent, so they are queued and run across SIMD lanes.
#pragma once

#include <span>
#include <vector>

#include "kernels/orbit/cpu/prime_base.hpp"

namespace nimbit::cpu {

class PrimeOrders {
 public:
  enum class Layout : u8 {
    kScattered,  // any odd primes in any order
    kDense,      // ascending, and a good share of the primes of their range: worth a sieve
  };

  enum class Goal : u8 {
    kOrders,
    kOddFactor,  // only whether an odd prime divides the index (p - 1) / order
  };

  explicit PrimeOrders(const PrimeBase& base);

  // The result is valid until the next call. With kOddFactor, it is p - 1 unless 2 is a q-th power
  // modulo p for some odd prime q of p - 1.
  std::span<const u64> compute(std::span<const u64> primes, Layout layout,
                               Goal goal = Goal::kOrders);

 private:
  void start();
  std::size_t scan_small_factors(u32 bound);
  void sieve_factors(std::size_t from);
  void divide_rests(std::size_t from);
  void finish_rests(u32 cleared);
  void take_factor(std::span<const u32> owners, const BasePrime& factor);
  void queue(u32 owner, u64 factor, u64 exponent);
  void run_queue();
  void make_room(std::size_t tests);

  const PrimeBase& base_;
  Goal goal_ = Goal::kOrders;
  std::span<const u64> primes_;
  std::vector<u64> orders_;
  std::vector<u64> rests_;  // the part of p - 1 not yet factored
  std::vector<u32> owners_;

  // The sieve's map from (p - 1) / 2 to the place of p in the batch.
  std::vector<u64> occupied_;
  std::vector<u32> places_;

  // Queued tests of 2^exponent = 1. A test's owner is the index of its prime in the batch.
  std::size_t queued_ = 0;
  std::vector<u64> moduli_;
  std::vector<u64> exponents_;
  std::vector<u64> factors_;
  std::vector<u32> queue_owners_;
  std::vector<u32> found_;
};

}  // namespace nimbit::cpu
