// Counts, finds and converts what a block of cells holds.
#pragma once

#include "kernels/table/engine.hpp"

namespace nimbit {

// The totals of the cells [first, end).
TableTotals totals_of(const CellBlock& block, u64 first, u64 end, bool grundy);

// Splits the cells [first, end) at cut, cut + run, ..., and adds the values of part i to sums[i].
void add_runs(const CellBlock& block, u64 first, u64 end, u64 cut, u64 run, u64* sums);

// ORs `count` values into the block's planes, from `cell` on. It reads up to 63 values past them.
void pack_values(const u32* values, u64 count, CellBlock& block, u64 cell);

// The reverse of pack_values(). It overwrites up to 31 values past the last.
void unpack_values(const CellBlock& block, u64 cell, u64 count, u32* values);

// Calls visit(cell, value) for the cells [first, end).
void for_each_value(const CellBlock& block, u64 first, u64 end, auto visit) {
  for (std::array<u32, 512> values; first < end; first += values.size()) {
    const u64 count = lesser<u64>(values.size(), end - first);
    unpack_values(block, first, count, values.data());
    for (u64 i = 0; i < count; ++i) visit(first + i, values[i]);
  }
}

// The first word from `first` on that is not 0, or `end`.
u64 next_nonzero(const u64* words, u64 first, u64 end);

}  // namespace nimbit
