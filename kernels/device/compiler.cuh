// Shared memory and launches. They are written one way for nvcc, and another for the host compiler,
// which builds the kernels for the emulator that the tests provide.
#pragma once

#include <type_traits>

#include "kernels/device/memory.hpp"
#include "kernels/device/warp.cuh"

namespace nimbit::cuda {

inline constexpr u32 kMostSharedBytes = 48 * 1024;

// The block's shared memory, not initialised. A kernel has one such object.
template <class T>
__device__ T& shared_memory() {
  static_assert(sizeof(T) <= kMostSharedBytes && std::is_trivial_v<T>);
#ifdef __CUDACC__
  __shared__ T storage;
  return storage;
#else
  return *static_cast<T*>(simt::shared_memory(sizeof(T)));
#endif
}

// The alternative to shared_memory(): the Grid::shared_words words that the launch asked for.
__device__ inline u32* shared_words() {
#ifdef __CUDACC__
  extern __shared__ __align__(16) u32 words[];
  return words;
#else
  return static_cast<u32*>(simt::dynamic_shared_memory());
#endif
}

struct Grid {
  u64 blocks;
  u32 threads;
  u32 shared_words = 0;
};

// A kernel with its name, for messages and for the log of launches.
template <class... Parameters>
struct Kernel {
  void (*function)(Parameters...);
  const char* name;
};

template <class... Parameters>
Kernel<Parameters...> named(void (*function)(Parameters...), const char* name) {
  return {function, name};
}

#define NIMBIT_KERNEL(...) ::nimbit::cuda::named(__VA_ARGS__, #__VA_ARGS__)

// Queues a kernel. An empty grid is no work, not an error.
template <class... Parameters, class... Arguments>
void launch(Stream& stream, Grid grid, Kernel<Parameters...> kernel, Arguments... arguments) {
  static_assert((!std::is_pointer_v<Parameters> && ...), "kernels take DeviceSpan, not pointers");
  if (grid.blocks == 0) return;
  if (grid.blocks > 0x7FFF'FFFF) throw KernelError("a kernel launch has too many blocks");
  const auto blocks = static_cast<u32>(grid.blocks);
  const std::size_t shared = grid.shared_words * sizeof(u32);
  if (shared > kMostSharedBytes) throw KernelError("a kernel launch has too much shared memory");
#ifdef __CUDACC__
  kernel.function<<<blocks, grid.threads, shared, stream.handle()>>>(
      static_cast<Parameters>(arguments)...);
#else
  simt::launch(stream.handle(), blocks, grid.threads, [=] {
    if (shared > 0) simt::shared_memory(shared);
    kernel.function(arguments...);
  });
#endif
  check_launch(kernel.name, grid.blocks * grid.threads);
}

// A thread for each item, in blocks that suit a kernel with no shared memory.
inline constexpr u32 kItemThreads = 128;
inline Grid each_of(u64 items) { return {divide_up(items, kItemThreads), kItemThreads}; }
__device__ inline u64 item_index() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }

}  // namespace nimbit::cuda
