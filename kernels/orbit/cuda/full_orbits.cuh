// Finds the m with a full orbit, for which N = 2m - 1 is a prime with 2 or -2 as a primitive root.
// This needs no order: it holds if N is not 1 modulo 8 and 2^((N-1)/q) != 1 for each odd prime q of
// m - 1. One sieve finds the primes N, a second the q, and then a thread tests each N.
#pragma once

#include "kernels/orbit/cuda/prime_sieve.cuh"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {

class FullOrbitFinder {
 public:
  FullOrbitFinder(const BaseView& base, u64 chunk_size, u64 largest_m);

  // Returns the offsets in the chunk of the m with a full orbit, ascending.
  DeviceSpan<u32> find(Stream& stream, Steps& steps, Window chunk);

 private:
  PrimeSieve sieve_;
  DeviceArray<u8> passed_;
  DeviceArray<u32> full_;
};

}  // namespace nimbit::cuda
