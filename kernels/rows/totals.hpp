// The totals of some rows.
#pragma once

#include "kernels/rows/columns.hpp"
#include "kernels/rows/histogram.hpp"

namespace nimbit {

// With `tallies`, totals have a histogram: of the first column, or if there are marks, of the
// number of marks below each row's key.
struct Tallying {
  bool tallies = false;
  std::vector<u64> marks{};  // ascending
};

struct RowTotals {
  u64 count = 0;
  std::vector<StatTotal> stats;  // one for each column
  Histogram tally{};
};

}  // namespace nimbit
