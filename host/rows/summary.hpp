// The totals of rows, in numbers that cannot overflow.
#pragma once

#include <gmpxx.h>

#include <vector>

#include "host/run/journal.hpp"
#include "kernels/rows/totals.hpp"

namespace nimbit {

// Rows have to be added in ascending order, so that argmax is the first key with the maximum.
struct Summary {
  struct Total {
    mpz_class sum;
    i128 max = 0;
    u64 argmax = 0;  // 0 while there is no row

    bool operator==(const Total&) const = default;
  };

  Summary() = default;
  explicit Summary(std::size_t columns) : totals(columns) {}

  void add(const Summary& later);
  void add(const RowTotals& later);

  // Adds rows one by one, for the reference and for checks.
  void add(const Tallying& tallying, const Rows& rows, std::size_t first, std::size_t end);

  // A checkpoint has the histogram only if the job has one.
  void list(Archive& archive, bool with_tally);

  bool operator==(const Summary&) const = default;

  u64 count = 0;
  std::vector<Total> totals;
  Histogram tally;
};

}  // namespace nimbit
