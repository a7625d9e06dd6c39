// Remembers the order of the base modulo each odd prime up to a limit, since a long sweep meets
// each many times. Threads share it, and fill it block by block as their chunks come to need more.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "kernels/base/zeroed_array.hpp"
#include "kernels/orbit/cpu/class_sieve.hpp"

namespace nimbit::cpu {

class OrderTable {
 public:
  static constexpr u32 kMostLimit = 1 << 29;

  // Consecutive primes with their orders. Both arrays have slack.
  struct Run {
    const u32* primes;
    const u32* orders;
    std::size_t count;
  };

  explicit OrderTable(u32 limit);

  [[nodiscard]] u32 limit() const { return limit_; }

  // The sieve has to find the orders of all primes.
  void fill_up_to(u64 largest, ClassSieve& sieve);

  [[nodiscard]] u32 order(u32 prime) const {
    const Block& block = blocks_[prime / kBlockNumbers];
    return block.orders[block.marks.rank(prime % kBlockNumbers / 2)];
  }

  // Calls visit(Run) for the odd primes from `first` to `last`.
  template <class Visit>
  void for_each_run(u32 first, u32 last, Visit visit) const {
    while (first <= last) {
      const Block& block = blocks_[first / kBlockNumbers];
      const u32 stop = lesser(last, first | (kBlockNumbers - 1));
      const u32 from = block.marks.rank(first % kBlockNumbers / 2);
      const u32 to = block.marks.rank((stop % kBlockNumbers + 1) / 2);
      if (from < to) visit(Run{&block.primes[from], &block.orders[from], to - from});
      first = stop + 1;
    }
  }

 private:
  static constexpr u32 kBlockNumbers = 1 << 21;

  struct Block {
    std::once_flag filled;
    RankedBits marks;       // a bit for each odd number
    u32* primes = nullptr;  // these two point into numbers_
    u32* orders = nullptr;
  };

  void fill_block(u32 index, ClassSieve& sieve);

  u32 limit_;
  std::vector<Block> blocks_;
  std::atomic<u32> next_block_ = 0;
  ZeroedArray<u32> numbers_;
  std::atomic<std::size_t> used_ = 0;
};

}  // namespace nimbit::cpu
