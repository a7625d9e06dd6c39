// Compactions, scans and reductions. They are Thrust's, and kept in one file since it is slow to
// compile. A step that returns a value waits for the stream.
#pragma once

#include "kernels/device/memory.hpp"
#include "kernels/device/scratch.hpp"
#include "kernels/orbit/statistics.hpp"
#include "kernels/rows/columns.hpp"
#include "kernels/rows/cuda/evaluator.hpp"

namespace nimbit::cuda {

// The key and the modulus of each row of a chunk. The rows are numbered from `first` on: all of
// those numbers, or only the ones at the given offsets.
struct RowNumbers {
  Moduli moduli;
  DeviceSpan<const u64> list;  // the job's, if it has one
  bool by_m = false;           // the numbers are those of Moduli::prime_window(), and not keys
  u64 first = 0;
  u64 count = 0;
  DeviceSpan<const u32> offsets{};
  DeviceSpan<const u64> candidates{};  // if the numbers are ranks in a plan: the key at each offset

  static RowNumbers of(DeviceSpan<const u64> moduli) {
    return {.moduli{.of_orbits = false}, .list = moduli, .first = 1, .count = moduli.size()};
  }

  [[nodiscard]] NIMBIT_HD u64 number(u64 row) const {
    return first + (offsets.empty() ? row : offsets[row]);
  }
  [[nodiscard]] NIMBIT_HD u64 key(u64 row) const {
    if (!candidates.empty()) return candidates[number(row) - first];
    return by_m ? moduli.argument_of(number(row)) : number(row);
  }
  [[nodiscard]] NIMBIT_HD u64 modulus(u64 row) const {
    return moduli.at(list.empty() ? key(row) : list[key(row) - 1]);
  }
};

class Steps {
 public:
  explicit Steps(Stream& stream) : stream_(stream) {}

  // Replaces each count with the sum of those before it.
  template <class Count>
  void running_totals(DeviceSpan<Count> counts);

  // Two stable compactions. Each returns the part of `out` that it filled.
  DeviceSpan<u32> keep_flagged(DeviceSpan<const u32> items, DeviceSpan<const u8> flags,
                               DeviceSpan<u32> out);
  DeviceSpan<u32> flagged_places(DeviceSpan<const u8> flags, DeviceSpan<u32> out);

  u64 count_below(DeviceSpan<const u32> ascending, u32 bound);

  StatTotal total(RowNumbers rows, DeviceColumn column, u64 first_row, u64 end_row);

 private:
  Stream& stream_;
  Scratch scratch_;
};

}  // namespace nimbit::cuda
