// The order modulo every N of a chunk. A sieve divides N by the sieving primes, whose
// orders are known, and the cofactor is looked up in the order table. Cofactors that it lacks are
// slow, so they go to work lists, one for each word size, where they hold up no other lanes.
#pragma once

#include "kernels/orbit/cuda/factor_lists.hpp"
#include "kernels/orbit/cuda/order_table.hpp"
#include "kernels/orbit/cuda/sieving_primes.hpp"
#include "kernels/orbit/cuda/steps.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {

// What the statistics are computed from, for each row of a chunk.
struct Descriptions {
  DeviceSpan<BaseOrder> orders;
  DeviceSpan<Totients> totients;  // empty unless a statistic needs them

  [[nodiscard]] NIMBIT_HD Totients totients_of(u64 row) const {
    return totients.empty() ? Totients{} : totients[row];
  }

  NIMBIT_HD void set(u64 row, BaseOrder order, Totients of_totients) const {
    orders[row] = order;
    if (!totients.empty()) totients[row] = of_totients;
  }
};

class OrderFinder {
 public:
  static constexpr u32 kLargestTile = 1 << 14;

  OrderFinder(const SievingView& sieving, OrderTableView table, const SweepJob& job,
              u64 chunk_size);

  void find(Stream& stream, Steps& steps, Window chunk, Descriptions out);

 private:
  SievingView sieving_;
  OrderTableView table_;
  Moduli moduli_;
  FactorLists factors_;
  DeviceArray<u8> rest_words_;  // the size of each N's cofactor in 32-bit words; 0 if none is left
  DeviceArray<u64> rests_;
  DeviceArray<u32> work_;
};

}  // namespace nimbit::cuda
