// Finds the m with a full orbit: those primes N for which 2^((N-1)/q) != 1 for each odd prime q of
// m - 1, unless they are 1 modulo 8.
#pragma once

#include "kernels/orbit/cuda/prime_sieve.cuh"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {

class FullOrbitFinder {
 public:
  FullOrbitFinder(const BaseView& base, u64 chunk_size, u64 largest_m);

  // Their offsets in the chunk, ascending.
  DeviceSpan<u32> find(Stream& stream, Steps& steps, Window chunk);

 private:
  PrimeSieve sieve_;
  DeviceArray<u8> passed_;
  DeviceArray<u32> full_;
};

}  // namespace nimbit::cuda
