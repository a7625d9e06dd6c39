// The one reduction of rows. It counts them, and totals each column. It may also count the rows of
// each *group*: those with the same value in the first column, or those between two *marks*,
// which are the keys up to which `count-at` counts.
#pragma once

#include "kernels/rows/columns.hpp"
#include "kernels/rows/histogram.hpp"

namespace nimbit {

// With `tallies`, rows are grouped: by their first column, or if there are marks, by the number of
// marks below their key.
struct Tallying {
  bool tallies = false;
  std::vector<u64> marks{};  // ascending
};

struct RowTotals {
  u64 count = 0;
  std::vector<StatTotal> stats;  // one for each column
  Histogram tally{};             // the number of rows in each group

  static RowTotals of(const Rows& rows, const Tallying& tallying = {});

  void add(const RowTotals& other);

  bool operator==(const RowTotals& other) const {
    return count == other.count && (count == 0 || stats == other.stats) && tally == other.tally;
  }
};

}  // namespace nimbit
