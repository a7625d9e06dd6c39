// Tests base^((N-1)/q) = 1 for each candidate N = 2m - 1 and each odd prime q of m - 1. That gives
// the order modulo N, or, stopping at the first 1, whether the candidate is selected.
//
// One block sieves a tile for the q, and then runs its tests. The candidate's own thread tries the
// smallest q, the next go to lists in shared memory, and only the few above the tile to lists in
// global memory. A lane that has finished takes a new candidate, so every power has a full warp.
#pragma once

#include "kernels/orbit/cuda/factor_lists.hpp"
#include "kernels/orbit/cuda/prime_sieve.hpp"

namespace nimbit::cuda {

class PrimeTests {
 public:
  // What a PrimeSieve and its tests allocate.
  static u64 bytes(u64 chunk_size, u64 largest_m);

  PrimeTests(const SievingView& sieving, u64 chunk_size, u64 largest_m);

  // Each result is valid until the next call. m = 1 passes, and gets the order 1.
  DeviceSpan<const u32> keep_passing(Stream& stream, Steps& steps, const Candidates& candidates);
  DeviceSpan<const u64> orders(Stream& stream, const Candidates& candidates);

 private:
  void run(Stream& stream, const Candidates& candidates, DeviceSpan<u64> orders);

  SievingView sieving_;
  DeviceArray<u8> passed_;
  DeviceArray<u32> kept_;
  DeviceArray<u64> orders_;
  FactorLists factors_;
};

}  // namespace nimbit::cuda
