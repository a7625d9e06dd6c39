// For rows that each take an unknown number of like steps. A block has many more rows than threads,
// and a lane that has finished a row takes the next, so every step runs on a nearly full warp.
#pragma once

#include "kernels/device/compiler.cuh"

namespace nimbit::cuda {

inline constexpr u32 kSharedRows = 32 * kItemThreads;

inline Grid shared_rows(u64 rows) {
  return {.blocks = divide_up(rows, kSharedRows), .threads = kItemThreads, .shared_words = 1};
}

// In a kernel with that grid, calls start(row) for each row, and then step(row) from the same
// thread. Each returns whether the row needs a further step.
template <class Start, class Step>
__device__ void share_rows(u64 rows, Start start, Step step) {
  u32* next = shared_words();
  if (threadIdx.x == 0) *next = blockIdx.x * kSharedRows;
  __syncthreads();
  const u32 end = lesser((blockIdx.x + 1) * kSharedRows, static_cast<u32>(rows));
  u32 row = 0;
  for (bool is_busy = false;;) {
    while (!is_busy && row < end && (row = atomicAdd(next, 1U)) < end) is_busy = start(row);
    if (__any_sync(kAllLanes, is_busy ? 1 : 0) == 0) return;
    if (is_busy) is_busy = step(row);
  }
}

}  // namespace nimbit::cuda
