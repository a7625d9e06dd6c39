#include "kernels/orbit/cpu/order_table.hpp"

#include "kernels/orbit/cpu/window_primes.hpp"

namespace nimbit::cpu {
namespace {

// A multiple of 3, so that no two blocks write one byte.
constexpr u64 kBlockNumbers = 3 << 17;

}  // namespace

OrderTable::OrderTable(const PrimeBase& base, u64 limit)
    : base_(base), limit_(limit), indices_(limit / 3 + 1), filled_(limit / kBlockNumbers + 1) {}

void OrderTable::fill_up_to(u64 largest, PrimeOrders& workspace) {
  const u64 needed = std::min(largest, limit_) / kBlockNumbers + 1;
  const auto fill = [&](u64 block) {
    std::call_once(filled_[block], [&] { fill_block(block, workspace); });
  };
  // First take blocks that nobody has begun, then wait for the ones that others took.
  for (u64 block = next_block_; block < needed;) {
    if (next_block_.compare_exchange_weak(block, block + 1)) fill(block);
  }
  for (u64 block = whole_blocks_; block < needed; ++block) fill(block);
  whole_blocks_ = needed;
}

void OrderTable::fill_block(u64 block, PrimeOrders& workspace) {
  const u64 first = block * kBlockNumbers / 2 + 1;
  const u64 last = (std::min((block + 1) * kBlockNumbers, limit_) + 1) / 2;
  if (last < first) return;
  std::vector<u64> primes;
  list_window_primes({first, last - first + 1}, base_, primes);
  const auto orders = workspace.compute(primes, PrimeOrders::Layout::kDense);
  for (std::size_t i = 0; i < primes.size(); ++i) {
    const u64 index = (primes[i] - 1) / orders[i];
    indices_[primes[i] / 3] = index <= 0xFF ? static_cast<u8>(index) : 0;
  }
}

}  // namespace nimbit::cpu
