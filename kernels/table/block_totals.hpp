// Counts what a block of cells holds.
#pragma once

#include "kernels/table/engine.hpp"

namespace nimbit {

// Of the cells [first, end).
TableTotals totals_of(const CellBlock& block, u64 first, u64 end, bool grundy);

// Cuts the cells [first, end) at `cut` and after every `run` more, and adds each part's values to
// the next of `sums`.
void add_runs(const CellBlock& block, u64 first, u64 end, u64 cut, u64 run, u64* sums);

}  // namespace nimbit
