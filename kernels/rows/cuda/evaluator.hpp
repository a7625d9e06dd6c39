// Evaluates formulas on the device, with a thread for each row, and counts the values of a column.
#pragma once

#include <functional>

#include "kernels/device/memory.hpp"
#include "kernels/numbers/factor.hpp"
#include "kernels/rows/cuda/calls.hpp"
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

// The rows that a kernel serves, in any order. It is launched for `most` of them.
struct DeviceRows {
  u64 most = 0;
  DeviceSpan<const u32> listed{};  // empty for the rows from 0 on
  DeviceSpan<const u32> count{};   // one word, if only the device knows how many there are

  [[nodiscard]] NIMBIT_HD bool has(u64 i) const { return i < (count.empty() ? most : count[0]); }
  NIMBIT_HD u32 operator[](u64 i) const { return listed.empty() ? static_cast<u32>(i) : listed[i]; }
};

class Evaluator {
 public:
  struct Inputs {
    std::vector<DeviceColumn> columns;  // that the formulas' names stand for
    u64 most_rows = 0;

    // A costly input has no column. load() queues a kernel that writes it for some rows, each in
    // its own place of `out`.
    std::vector<bool> is_costly;
    std::function<void(u32 input, DeviceRows rows, DeviceColumn out)> load;

    TrialPrimes trial{};  // in the device's memory
    bool use_doubles = false;
  };

  Evaluator(Stream& stream, std::span<const Formula> formulas, Inputs inputs);

  // Sets a flag for each row: 1 where the formula is not 0. It also forgets earlier failures.
  void test(std::size_t formula, DeviceSpan<u8> flags);

  // Writes the values for the listed rows, one after another.
  void evaluate(std::size_t formula, DeviceSpan<const u32> listed, DeviceColumn out);

  // The first row where a formula failed, or kMaxU32. It waits for the stream.
  u32 first_failure();

 private:
  struct Program {
    CutFormula cut;
    std::vector<DeviceArray<FormulaStep>> steps;  // each call's guard and operands, then the rest
  };

  void run(const Program& program, DeviceRows rows, DeviceSpan<u8> flags, DeviceColumn out);

  Stream& stream_;
  Inputs inputs_;  // with the calls' columns added
  std::vector<Program> programs_;
  std::vector<DeviceArray<u64>> call_words_;
  DeviceArray<DeviceColumn> columns_;
  DeviceArray<u32> reached_;  // the rows of one call
  DeviceArray<u32> reached_count_;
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
