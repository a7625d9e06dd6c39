// What every kernel needs, whether nvcc, NVRTC or the host compiler builds it.
#pragma once

#include "kernels/base/integers.hpp"

#ifdef __CUDACC__
#define NIMBIT_UNROLL _Pragma("unroll")
#define NIMBIT_UNROLL_BY_4 _Pragma("unroll 4")
#define NIMBIT_KEEP_LOOP _Pragma("unroll 1")
#else
#include <simt/device.hpp>
#define NIMBIT_UNROLL
#define NIMBIT_UNROLL_BY_4
#define NIMBIT_KEEP_LOOP
#endif

namespace nimbit::cuda {

inline constexpr u32 kWarp = 32;
inline constexpr u32 kAllLanes = 0xFFFF'FFFF;

// CUDA's 64-bit atomics take this type. On Linux, u64 has the same size but is a different type.
using AtomicWord = unsigned long long;  // NOLINT(google-runtime-int)

// These add the values of all lanes to a total, and raise a maximum to them.
template <class Word>
__device__ void add_for_warp(AtomicWord& total, Word value) {
  for (u32 lanes = kWarp / 2; lanes > 0; lanes /= 2)
    value += __shfl_down_sync(kAllLanes, value, lanes);
  if (threadIdx.x % kWarp == 0 && value != 0) atomicAdd(&total, AtomicWord{value});
}
template <class Word>
__device__ void raise_for_warp(AtomicWord& maximum, Word value) {
  for (u32 lanes = kWarp / 2; lanes > 0; lanes /= 2)
    value = greater(value, __shfl_down_sync(kAllLanes, value, lanes));
  if (threadIdx.x % kWarp == 0 && value != 0) atomicMax(&maximum, AtomicWord{value});
}

// Transposes a 32 x 32 bit matrix: lane i passes in row i, and gets back column i.
__device__ inline u32 transpose_in_warp(u32 bits) {
  u32 low_half = 0x0000'FFFF;
  NIMBIT_UNROLL
  for (u32 size = 16; size > 0; size /= 2, low_half ^= low_half << size) {
    const u32 other = __shfl_xor_sync(kAllLanes, bits, size);
    bits = (threadIdx.x & size) == 0 ? (bits & low_half) | (other & low_half) << size
                                     : (bits & ~low_half) | (other & ~low_half) >> size;
  }
  return bits;
}

}  // namespace nimbit::cuda
