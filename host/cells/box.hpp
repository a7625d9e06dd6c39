// A box is the set of positions that a table covers. It has a size on each axis, and a cell for
// each position.
#pragma once

#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

inline constexpr u64 kMostCells = u64{1} << 60;

u64 count_cells(const std::vector<u64>& sizes);  // throws a Refusal past kMostCells

}  // namespace nimbit
