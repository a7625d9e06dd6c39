#include "kernels/common/block_totals.hpp"

#include <algorithm>
#include <bit>

namespace nimbit {

TableTotals totals_of(const CellBlock& block, u64 first, u64 end, bool grundy) {
  if (!grundy) return {block.sum(first, end), 0, 0};
  TableTotals totals{0, block.sum(first, end), 0};
  for (u64 cell = first; cell < end; cell += 64) {
    const u64 inside = low_bits(end - cell);
    u64 zeros = inside;
    u64 leaders = inside;
    u64 max = 0;
    for (u32 digit = block.digits(); digit-- > 0;) {
      const u64 bits = block.bits(digit, cell) & inside;
      zeros &= ~bits;
      if ((leaders & bits) != 0) {
        leaders &= bits;
        max |= u64{1} << digit;
      }
    }
    totals.p_positions += static_cast<u64>(std::popcount(zeros));
    totals.max = std::max(totals.max, max);
  }
  return totals;
}

}  // namespace nimbit
