// Sums along orbits. An orbit with no closed form is cut into stretches, one for each thread.
#pragma once

#include "kernels/orbit/cuda/orders.hpp"

namespace nimbit::cuda {

// A 128-bit total that threads can add to.
struct OrbitSum {
  unsigned long long low;   // NOLINT(google-runtime-int): the type of CUDA's atomics
  unsigned long long high;  // NOLINT(google-runtime-int)
};

// A request for the sum of |2^j mod modulus| over j in [first, first + length).
struct Walk {
  u64 modulus;
  u64 first;
  u64 length;
};

class SumFinder {
 public:
  SumFinder(u64 most_rows, u32 stretch);

  DeviceSpan<const OrbitSum> find(Stream& stream, Steps& steps, RowNumbers rows,
                                  Descriptions descriptions, u64 largest_modulus);

  // Runs one walk alone. It overwrites what find() returned.
  u128 walk(Stream& stream, Steps& steps, Walk walk);

 private:
  void run_walks(Stream& stream, Steps& steps, u64 count, u64 largest_modulus);

  u32 stretch_;
  DeviceArray<Walk> walks_;
  DeviceArray<u64> first_stretches_;
  DeviceArray<OrbitSum> sums_;
};

}  // namespace nimbit::cuda
