// Counts and finds what a block of cells holds.
#pragma once

#include "kernels/table/engine.hpp"

namespace nimbit {

// The totals of the cells [first, end).
TableTotals totals_of(const CellBlock& block, u64 first, u64 end, bool grundy);

// Splits the cells [first, end) at cut, cut + run, ..., and adds the values of part i to sums[i].
void add_runs(const CellBlock& block, u64 first, u64 end, u64 cut, u64 run, u64* sums);

// The first word from `first` on that is not 0, or `end`.
u64 next_nonzero(const u64* words, u64 first, u64 end);

}  // namespace nimbit
