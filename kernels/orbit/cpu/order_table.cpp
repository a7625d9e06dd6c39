#include "kernels/orbit/cpu/order_table.hpp"

#include <cmath>

namespace nimbit::cpu {

// Rosser and Schoenfeld: there are fewer than 1.26 x / log x primes up to x.
OrderTable::OrderTable(u32 limit)
    : limit_(limit),
      blocks_(limit / kBlockNumbers + 1),
      numbers_(
          2 * (static_cast<u64>(1.26 * limit / std::log(limit)) + blocks_.size() * kVectorSlack)) {}

void OrderTable::fill_up_to(u64 largest, ClassSieve& sieve) {
  const auto needed = static_cast<u32>(std::min<u64>(largest, limit_) / kBlockNumbers + 1);
  const auto fill = [&](u32 index) {
    std::call_once(blocks_[index].filled, [&] { fill_block(index, sieve); });
  };
  // First take blocks that nobody has begun, then wait for the ones that others took.
  for (u32 index = next_block_; index < needed;) {
    if (next_block_.compare_exchange_weak(index, index + 1)) fill(index);
  }
  for (u32 index = 0; index < needed; ++index) fill(index);
}

void OrderTable::fill_block(u32 index, ClassSieve& sieve) {
  Block& block = blocks_[index];
  const u32 first = index * kBlockNumbers;
  const u32 numbers = std::min(kBlockNumbers, limit_ + 1 - first);
  const ClassSieve::Sorted sorted = sieve.in_order({first / 2 + 1, numbers / 2}, block.marks);
  const std::size_t size = sorted.places.size() + kVectorSlack;
  block.primes = &numbers_[used_.fetch_add(2 * size)];
  block.orders = block.primes + size;
  std::ranges::transform(sorted.places, block.primes,
                         [=](u32 place) { return first + 2 * place + 1; });
  std::ranges::transform(sorted.orders, block.orders,
                         [](u64 order) { return static_cast<u32>(order); });
}

}  // namespace nimbit::cpu
