// The order modulo the N of every row of a chunk. Each N is factored. The orders modulo the sieving
// primes are known, and those modulo most other primes are in the order table. The primes that
// remain go to a queue, whose orders are found together.
#pragma once

#include "kernels/orbit/cuda/order_table.hpp"
#include "kernels/orbit/cuda/prime_tests.hpp"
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

// Chains the queued primes of one row.
struct PrimeLink {
  u32 earlier;  // the place of the prime before, or kMaxU32
  u32 row;      // at the row's last prime, and kMaxU32 at the others
};

class OrderFinder {
 public:
  static constexpr u32 kLargestTile = 1 << 13;

  OrderFinder(Stream& stream, const SievingView& sieving, OrderTableView table, const SweepJob& job,
              u64 most_rows);

  // Unless the job goes one by one, the rows have no gaps.
  void find(RowNumbers rows, Descriptions out);

 private:
  Stream& stream_;
  SievingView sieving_;
  OrderTableView table_;
  bool sieves_;
  Factorer factorer_;
  DeviceArray<u8> gcds_;  // of all small pairs
  Queue<u64> primes_;
  DeviceArray<PrimeLink> links_;
  DeviceArray<u64> orders_;
  PrimeTests tests_;
};

}  // namespace nimbit::cuda
