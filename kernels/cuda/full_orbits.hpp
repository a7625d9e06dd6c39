// Finds the m with a full orbit: sieve the primes N, sieve the primes q of m - 1, and test
// 2^((N-1)/q) != 1 for each.
#pragma once

#include "kernels/cuda/device_base.hpp"
#include "kernels/cuda/factor_lists.hpp"
#include "kernels/cuda/steps.hpp"

namespace nimbit::cuda {

class FullOrbitFinder {
 public:
  // Its bitmap has to fit in shared memory, several times to a multiprocessor.
  static constexpr u32 kLargestTile = 1 << 17;

  // No chunk of this size has more rows.
  static u64 most_rows(u64 chunk_size);

  FullOrbitFinder(const BaseView& base, u64 chunk_size, u64 largest_m);

  // Their offsets in the chunk, ascending.
  DeviceSpan<u32> find(Stream& stream, Steps& steps, Window chunk);

 private:
  BaseView base_;
  DeviceArray<u32> bitmap_;  // of the candidates
  DeviceArray<u32> ranks_;   // candidates before each word
  DeviceArray<u32> candidates_;
  FactorLists factors_;
  DeviceArray<u8> passed_;
  DeviceArray<u32> full_;
};

}  // namespace nimbit::cuda
