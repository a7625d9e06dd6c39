// Evaluates formulas on the device, with a thread for each row, and counts the values of a column.
#pragma once

#include "kernels/device/memory.hpp"
#include "kernels/rows/formula.hpp"
#include "kernels/rows/histogram.hpp"

namespace nimbit::cuda {

// `high` is empty for a column that fits 64 bits without a sign.
struct DeviceColumn {
  DeviceSpan<u64> low;
  DeviceSpan<u64> high;

  NIMBIT_HD i128 operator[](u64 row) const {
    return static_cast<i128>(join_words(high.empty() ? 0 : high[row], low[row]));
  }

  NIMBIT_HD void set(u64 row, i128 value) const {
    low[row] = low_word(static_cast<u128>(value));
    if (!high.empty()) high[row] = high_word(static_cast<u128>(value));
  }
};

class Evaluator {
 public:
  // The formulas' names stand for the columns `inputs`.
  Evaluator(Stream& stream, std::span<const Formula> formulas,
            std::span<const DeviceColumn> inputs);

  // Sets a flag for each row: 1 where the formula is not 0. It also forgets earlier failures.
  void test(std::size_t formula, DeviceSpan<u8> flags);

  // Writes the values for the listed rows, one after another.
  void evaluate(std::size_t formula, DeviceSpan<const u32> rows, DeviceColumn out);

  // The first row where a formula failed, or kMaxU32. It waits for the stream.
  u32 first_failure();

 private:
  Stream& stream_;
  std::vector<DeviceArray<FormulaStep>> steps_;
  DeviceArray<DeviceColumn> inputs_;
  DeviceArray<u32> failure_;  // the row's complement, so that it starts as 0
};

// Counts small values in shared memory. Only the others come back one by one.
class ValueCounter {
 public:
  ValueCounter(Stream& stream, u64 most_rows);

  // Adds shift + each value of the rows from `first` to end - 1.
  void count(DeviceColumn column, u64 first, u64 end, i128 shift, Histogram& out);

 private:
  Stream& stream_;
  DeviceArray<u32> bins_;
  DeviceArray<i128> others_;
};

}  // namespace nimbit::cuda
