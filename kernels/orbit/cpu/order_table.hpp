// Remembers the order of 2 modulo each prime up to a limit, since a long sweep meets each many
// times. Threads share it, and fill it block by block as their chunks come to need more.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "kernels/base/zeroed_array.hpp"
#include "kernels/orbit/cpu/prime_orders.hpp"

namespace nimbit::cpu {

class OrderTable {
 public:
  OrderTable(const PrimeBase& base, u64 limit);

  [[nodiscard]] u64 limit() const { return limit_; }

  void fill_up_to(u64 largest, PrimeOrders& workspace);

  // (prime - 1) / order, or 0 for the rare index that does not fit a byte.
  [[nodiscard]] u8 index(u64 prime) const { return indices_[prime / 3]; }

 private:
  void fill_block(u64 block, PrimeOrders& workspace);

  const PrimeBase& base_;
  u64 limit_;
  ZeroedArray<u8> indices_;  // at prime / 3; only 3 and 5 share a byte, and both have index 1
  std::vector<std::once_flag> filled_;
  std::atomic<u64> next_block_ = 0;
  std::atomic<u64> whole_blocks_ = 0;
};

}  // namespace nimbit::cpu
