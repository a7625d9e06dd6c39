#include "kernels/orbit/cuda/steps.hpp"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/system_error.h>
#include <thrust/transform_reduce.h>

#include "kernels/device/thrust_policy.cuh"

namespace nimbit::cuda {
namespace {

struct IsSet {
  NIMBIT_HD bool operator()(u8 flag) const { return flag != 0; }
};

struct RowTotal {
  RowNumbers rows;
  DeviceColumn column;

  NIMBIT_HD StatTotal operator()(u32 row) const {
    return StatTotal::of(rows.key(row), column[row]);
  }
};

struct AddTotals {
  NIMBIT_HD StatTotal operator()(StatTotal a, StatTotal b) const { return a + b; }
};

// Turns Thrust's exception for a device failure into KernelError, which is what callers catch.
template <class Step>
auto checked(Step step) {
  try {
    return step();
  } catch (const thrust::system_error& error) {
    throw KernelError(std::string("CUDA: a step of Thrust failed: ") + error.what());
  }
}

// A chunk has fewer than 2^32 rows.
thrust::counting_iterator<u32> counter(u64 value) {
  return thrust::counting_iterator<u32>(static_cast<u32>(value));
}

}  // namespace

template <class Count>
void Steps::running_totals(DeviceSpan<Count> counts) {
  checked([&] {
    return thrust::exclusive_scan(on(stream_, scratch_), counts.data(),
                                  counts.data() + counts.size(), counts.data());
  });
}
template void Steps::running_totals(DeviceSpan<u32>);
template void Steps::running_totals(DeviceSpan<u64>);

DeviceSpan<u32> Steps::keep_flagged(DeviceSpan<const u32> items, DeviceSpan<const u8> flags,
                                    DeviceSpan<u32> out) {
  const u32* end = checked([&] {
    return thrust::copy_if(on(stream_, scratch_), items.data(), items.data() + items.size(),
                           flags.data(), out.first(items.size()).data(), IsSet{});
  });
  return out.first(static_cast<u64>(end - out.data()));
}

DeviceSpan<u32> Steps::flagged_places(DeviceSpan<const u8> flags, DeviceSpan<u32> out) {
  const u32* end = checked([&] {
    return thrust::copy_if(on(stream_, scratch_), counter(0), counter(flags.size()), flags.data(),
                           out.first(flags.size()).data(), IsSet{});
  });
  return out.first(static_cast<u64>(end - out.data()));
}

u64 Steps::count_below(DeviceSpan<const u32> ascending, u32 bound) {
  const u32* found = checked([&] {
    return thrust::lower_bound(on(stream_, scratch_), ascending.data(),
                               ascending.data() + ascending.size(), bound);
  });
  return static_cast<u64>(found - ascending.data());
}

StatTotal Steps::total(RowNumbers rows, DeviceColumn column, u64 first_row, u64 end_row) {
  return checked([&] {
    return thrust::transform_reduce(on(stream_, scratch_), counter(first_row), counter(end_row),
                                    RowTotal{rows, column}, StatTotal{}, AddTotals{});
  });
}

}  // namespace nimbit::cuda
