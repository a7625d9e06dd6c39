// Work that no sieve helps with: a selection from a list, and statistics for which a thread factors
// one modulus by itself.
#pragma once

#include "kernels/orbit/cuda/orders.hpp"

namespace nimbit::cuda {

// Each function narrows the rows, whose offsets are then valid until the next call.
class ListSelector {
 public:
  ListSelector(Stream& stream, u64 most_rows);

  // N = 1 stays too where the selection holds it.
  void keep_primes(Steps& steps, RowNumbers& rows);

  // For the selections that go by the order.
  void keep_selected(Steps& steps, RowNumbers& rows, Descriptions described);

 private:
  void keep_flagged(Steps& steps, RowNumbers& rows);

  Stream& stream_;
  DeviceArray<u8> flags_;
  DeviceArray<u32> kept_;
  DeviceArray<u32> earlier_;
};

// Writes a statistic other than the root, as Evaluator::Inputs::load() does.
void compute_singly(Stream& stream, const SievingView& sieving, Stat stat, RowNumbers numbers,
                    DeviceRows rows, DeviceColumn out);

}  // namespace nimbit::cuda
