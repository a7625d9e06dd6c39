// The order of 2 modulo every N = 2m - 1 of a chunk: sieve N by the base primes, whose orders are
// known, then send what is left of each N to a work list for its word size.
#pragma once

#include "kernels/cuda/device_base.hpp"
#include "kernels/cuda/factor_lists.hpp"
#include "kernels/cuda/steps.hpp"

namespace nimbit::cuda {

// What the statistics are computed from, for each row of a chunk.
struct Descriptions {
  DeviceSpan<OrderParts> parts;
  DeviceSpan<Totients> totients;
};

class OrderFinder {
 public:
  OrderFinder(const BaseView& base, u64 chunk_size, u64 largest_m);

  void find(Stream& stream, Steps& steps, Window chunk, Descriptions out);

 private:
  BaseView base_;
  FactorLists factors_;
  DeviceArray<u64> rests_;
  DeviceArray<u32> work_;
};

}  // namespace nimbit::cuda
