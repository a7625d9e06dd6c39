// Counts what a block of cells holds.
#pragma once

#include "kernels/table_engine.hpp"

namespace nimbit {

// Both are of the cells [first, end).
u64 sum_of(const CellBlock& block, u64 first, u64 end);
TableTotals totals_of(const CellBlock& block, u64 first, u64 end, bool grundy);

}  // namespace nimbit
