// Compactions, scans and reductions. They are Thrust's, and kept in one file since it is slow to
// compile. A step that returns a value waits for the stream.
#pragma once

#include "kernels/device/memory.hpp"
#include "kernels/device/scratch.hpp"
#include "kernels/orbit/statistics.hpp"

namespace nimbit::cuda {

// The m of each row of a chunk: all from `first` on, or only those at the given offsets.
struct RowNumbers {
  u64 first = 0;
  u64 count = 0;
  DeviceSpan<const u32> offsets;

  NIMBIT_HD u64 operator[](u64 row) const { return first + (offsets.empty() ? row : offsets[row]); }
};

// `high` is empty for a statistic that fits 64 bits.
struct DeviceColumn {
  DeviceSpan<u64> low;
  DeviceSpan<u64> high;
};

class Steps {
 public:
  explicit Steps(Stream& stream) : stream_(stream) {}

  // Replaces each count with the sum of those before it.
  void running_totals(DeviceSpan<u32> counts);
  void running_totals(DeviceSpan<u64> counts);

  // Two stable compactions. Each returns the part of `out` that it filled.
  DeviceSpan<u32> keep_flagged(DeviceSpan<const u32> items, DeviceSpan<const u8> flags,
                               DeviceSpan<u32> out);
  DeviceSpan<u32> places_of(u8 wanted, DeviceSpan<const u8> values, DeviceSpan<u32> out);

  u64 count_below(DeviceSpan<const u32> ascending, u32 bound);

  StatTotal total(RowNumbers rows, DeviceColumn column, u64 first_row, u64 end_row);

 private:
  Stream& stream_;
  Scratch scratch_;
};

}  // namespace nimbit::cuda
