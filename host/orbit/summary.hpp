// The totals of a sweep, in numbers that cannot overflow.
#pragma once

#include <gmpxx.h>

#include <vector>

#include "host/run/journal.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit {

// Rows have to be added in ascending order, so that argmax is the first key with the maximum.
struct Summary {
  struct Total {
    mpz_class sum;
    i128 max = 0;
    u64 argmax = 0;  // 0 while there is no row

    bool operator==(const Total&) const = default;
  };

  explicit Summary(std::size_t stats) : totals(stats) {}

  void add(const Summary& later);
  void add(const SweepTotals& later);

  // Adds rows one by one, for the reference and for checks.
  void add(const Rows& rows, std::size_t first, std::size_t end);

  void list(Archive& archive);

  bool operator==(const Summary&) const = default;

  u64 count = 0;
  std::vector<Total> totals;
};

}  // namespace nimbit
