#include "kernels/cuda/steps.hpp"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>

#include "kernels/cuda/thrust_policy.cuh"

namespace nimbit::cuda {
namespace {

struct IsSet {
  NIMBIT_HD bool operator()(u8 flag) const { return flag != 0; }
};

struct IsBetween {
  u64 least;
  u64 most;

  NIMBIT_HD bool operator()(u64 value) const { return least <= value && value <= most; }
};

struct RowTotal {
  RowNumbers rows;
  DeviceColumn column;

  NIMBIT_HD StatTotal operator()(u32 row) const {
    const u64 high = column.high.empty() ? 0 : column.high[row];
    return StatTotal::of(rows[row], join_words(high, column.low[row]));
  }
};

struct AddTotals {
  NIMBIT_HD StatTotal operator()(StatTotal a, StatTotal b) const { return a + b; }
};

// A chunk has fewer than 2^32 rows.
thrust::counting_iterator<u32> counter(u64 value) {
  return thrust::counting_iterator<u32>(static_cast<u32>(value));
}

}  // namespace

void Steps::running_totals(DeviceSpan<u32> counts) {
  thrust::exclusive_scan(on(stream_, scratch_), counts.data(), counts.data() + counts.size(),
                         counts.data());
}

void Steps::running_totals(DeviceSpan<u64> counts) {
  thrust::exclusive_scan(on(stream_, scratch_), counts.data(), counts.data() + counts.size(),
                         counts.data());
}

DeviceSpan<u32> Steps::keep_flagged(DeviceSpan<const u32> items, DeviceSpan<const u8> flags,
                                    DeviceSpan<u32> out) {
  const u32* end = thrust::copy_if(on(stream_, scratch_), items.data(), items.data() + items.size(),
                                   flags.data(), out.first(items.size()).data(), IsSet{});
  return out.first(static_cast<u64>(end - out.data()));
}

DeviceSpan<u32> Steps::places_between(DeviceSpan<const u64> values, u64 least, u64 most,
                                      DeviceSpan<u32> out) {
  const u32* end =
      thrust::copy_if(on(stream_, scratch_), counter(0), counter(values.size()), values.data(),
                      out.first(values.size()).data(), IsBetween{least, most});
  return out.first(static_cast<u64>(end - out.data()));
}

u64 Steps::count_below(DeviceSpan<const u32> ascending, u32 bound) {
  const u32* found = thrust::lower_bound(on(stream_, scratch_), ascending.data(),
                                         ascending.data() + ascending.size(), bound);
  return static_cast<u64>(found - ascending.data());
}

StatTotal Steps::total(RowNumbers rows, DeviceColumn column, u64 first_row, u64 end_row) {
  return thrust::transform_reduce(on(stream_, scratch_), counter(first_row), counter(end_row),
                                  RowTotal{rows, column}, StatTotal{}, AddTotals{});
}

}  // namespace nimbit::cuda
