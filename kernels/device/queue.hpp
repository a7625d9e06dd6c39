// A list that the threads of a kernel append to, in any order. The next kernel has a thread for
// each item, so its warps are full however few of the earlier threads had something to append.
#pragma once

#include "kernels/device/compiler.cuh"

namespace nimbit::cuda {

template <class T>
struct QueueView {
  DeviceSpan<T> items;
  DeviceSpan<u32> count;

  // Returns the item's place.
  __device__ u32 push(const T& item) const {  // NOLINT(modernize-use-nodiscard)
    const u32 place = atomicAdd(&count[0], 1U);
    items[place] = item;
    return place;
  }
};

template <class T>
class Queue {
 public:
  Queue(Stream& stream, u64 capacity) : items_(capacity), count_(1) { clear(stream, count_.all()); }

  [[nodiscard]] QueueView<T> view() const { return {.items = items_.all(), .count = count_.all()}; }

  // Waits for the stream, and empties the queue. The items are valid until the next push.
  DeviceSpan<const T> take(Stream& stream) {
    const u32 count = download_one(stream, count_.all(), 0);
    if (count > 0) clear(stream, count_.all());
    return items_.first(count);
  }

 private:
  DeviceArray<T> items_;
  DeviceArray<u32> count_;
};

}  // namespace nimbit::cuda
