// What a kernel sees of a GPU, for a host compiler. Only the part of CUDA that nimbit uses is here,
// so that a kernel that reaches for more fails to compile instead of going untested.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace simt {

struct Index {
  unsigned x = 0;
};

// Of the thread that is running.
struct Place {
  Index thread, block, block_size;
};
extern Place place;

// Queues a kernel, or leaves an error for cudaGetLastError as a device would.
void launch(cudaStream_t stream, unsigned blocks, unsigned threads, std::function<void()> kernel);

// Leaves an error for cudaGetLastError, and returns it.
cudaError_t failure(cudaError_t error);

// A library step is about to run on the host, so the stream has to catch up first.
void begin_library_step(cudaStream_t stream);

// The running block's, which starts out as garbage.
void* shared_memory(std::size_t bytes);

// The same, for a kernel whose launch has already asked for it.
void* dynamic_shared_memory();

void block_barrier(int line);
std::uint64_t shuffle(unsigned mask, std::uint64_t value, unsigned source_lane, int line);

// Stands where CUDA has a width argument, so that passing one does not compile.
struct Site {
  explicit Site(int at = __builtin_LINE()) : line(at) {}
  int line;
};

// Relaxed, as on a device: an atomic orders nothing else.
inline constexpr int kOrder = __ATOMIC_RELAXED;

}  // namespace simt

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are CUDA's.
#undef __launch_bounds__
#define __launch_bounds__(...)

inline const simt::Index& threadIdx = simt::place.thread;
inline const simt::Index& blockIdx = simt::place.block;
inline const simt::Index& blockDim = simt::place.block_size;

inline void __syncthreads(simt::Site site = simt::Site()) { simt::block_barrier(site.line); }

template <class T>
T __shfl_sync(unsigned mask, T value, unsigned lane, simt::Site site = simt::Site()) {
  return static_cast<T>(simt::shuffle(mask, value, lane % 32, site.line));
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, unsigned flip, simt::Site site = simt::Site()) {
  return static_cast<T>(simt::shuffle(mask, value, (threadIdx.x ^ flip) % 32, site.line));
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance, simt::Site site = simt::Site()) {
  const unsigned lane = threadIdx.x % 32;
  return static_cast<T>(
      simt::shuffle(mask, value, lane + distance < 32 ? lane + distance : lane, site.line));
}

inline int __any_sync(unsigned mask, int vote, simt::Site site = simt::Site()) {
  unsigned any = vote != 0 ? 1 : 0;
  for (unsigned flip = 1; flip < 32; flip *= 2) any |= __shfl_xor_sync(mask, any, flip, site);
  return static_cast<int>(any);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) << shift % 32 >> 32);
}

template <class T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  return __atomic_fetch_add(address, value, simt::kOrder);
}

template <class T>
T atomicAnd(T* address, std::type_identity_t<T> value) {
  return __atomic_fetch_and(address, value, simt::kOrder);
}

template <class T>
T atomicOr(T* address, std::type_identity_t<T> value) {
  return __atomic_fetch_or(address, value, simt::kOrder);
}

template <class T>
T atomicMax(T* address, std::type_identity_t<T> value) {
  T old = __atomic_load_n(address, simt::kOrder);
  while (old < value &&
         !__atomic_compare_exchange_n(address, &old, value, false, simt::kOrder, simt::kOrder)) {
  }
  return old;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
