// The CUDA runtime calls that nimbit makes. A stream only queues its work, and runs it when someone
// waits, in a seeded order with the other streams': so a missing wait, or a buffer reused too soon,
// gives a wrong answer here as it would now and then on a device.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "simt/control.hpp"
#include "simt/device.hpp"
#include "simt/scheduler.hpp"

struct CUstream_st {
  std::deque<std::function<void()>> queue;
};

namespace simt {
namespace {

enum class Space : std::uint8_t { kPageable, kPinned, kDevice };

struct Region {
  std::size_t bytes;
  Space space;
};

struct State {
  std::mutex mutex;
  Machine machine;
  Counters counters;
  std::uint64_t random = 1;
  std::uint64_t used = 0;
  std::map<const char*, Region> regions;
  std::vector<cudaStream_t> streams;
};

State state;
thread_local cudaError_t last_error = cudaSuccess;

cudaError_t failure(cudaError_t error) { return last_error = error; }

Space space_of(const void* memory, std::size_t bytes) {
  const auto* first = static_cast<const char*>(memory);
  auto region = state.regions.upper_bound(first);
  if (region == state.regions.begin()) return Space::kPageable;
  --region;
  return first + bytes <= region->first + region->second.bytes ? region->second.space
                                                               : Space::kPageable;
}

void drain(cudaStream_t wanted) {
  while (!wanted->queue.empty()) {
    auto& queue = state.streams[next_random(state.random) % state.streams.size()]->queue;
    if (queue.empty()) continue;
    queue.front()();
    queue.pop_front();
  }
}

cudaError_t allocate(void** memory, std::size_t bytes, Space space) {
  const std::lock_guard lock(state.mutex);
  if (space == Space::kDevice && bytes > state.machine.memory - state.used) {
    return failure(cudaErrorMemoryAllocation);
  }
  *memory = std::malloc(bytes);
  if (*memory == nullptr) return failure(cudaErrorMemoryAllocation);
  fill_with_garbage(*memory, bytes);
  state.regions[static_cast<const char*>(*memory)] = {bytes, space};
  state.used += space == Space::kDevice ? bytes : 0;
  ++state.counters.allocations;
  return cudaSuccess;
}

// Like the real calls, this waits for the whole device.
cudaError_t release(void* memory, Space space) {
  const std::lock_guard lock(state.mutex);
  const auto region = state.regions.find(static_cast<const char*>(memory));
  if (region == state.regions.end() || region->second.space != space)
    fail("a bad pointer is freed");
  for (cudaStream_t stream : state.streams) drain(stream);
  state.used -= space == Space::kDevice ? region->second.bytes : 0;
  state.regions.erase(region);
  std::free(memory);
  return cudaSuccess;
}

}  // namespace

void reset(const Machine& machine) {
  const std::lock_guard lock(state.mutex);
  state.machine = machine;
  state.counters = {};
  state.random = machine.seed;
}

Counters counters() {
  const std::lock_guard lock(state.mutex);
  return state.counters;
}

void launch(cudaStream_t stream, unsigned blocks, unsigned threads, std::function<void()> kernel) {
  const std::lock_guard lock(state.mutex);
  if (blocks == 0 || threads == 0 || threads > kMostThreads) {
    failure(cudaErrorInvalidConfiguration);
  } else if (state.machine.fail_launches) {
    failure(cudaErrorLaunchFailure);
  } else {
    ++state.counters.launches;
    state.counters.threads += std::uint64_t{blocks} * threads;
    stream->queue.emplace_back([blocks, threads, body = std::move(kernel)] {
      run_grid(blocks, threads, body, next_random(state.random));
    });
  }
}

void begin_library_step(cudaStream_t stream) {
  const std::lock_guard lock(state.mutex);
  ++state.counters.library_steps;
  drain(stream);
}

}  // namespace simt

using simt::Space;
using simt::state;

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.
cudaError_t cudaGetLastError() { return std::exchange(simt::last_error, cudaSuccess); }

const char* cudaGetErrorString(cudaError_t error) {
  if (error == cudaErrorMemoryAllocation) return "out of memory";
  return error == cudaErrorInvalidConfiguration ? "invalid configuration argument"
                                                : "launch failure";
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  *driverVersion = state.machine.driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (state.machine.driver_version < CUDART_VERSION)
    return simt::failure(cudaErrorInsufficientDriver);
  if (state.machine.devices == 0) return simt::failure(cudaErrorNoDevice);
  *count = state.machine.devices;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int /*device*/) {
  *prop = {};
  std::ranges::copy(std::string_view("emulator"), prop->name);
  prop->major = 9;
  prop->totalGlobalMem = state.machine.memory;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const std::lock_guard lock(state.mutex);
  *total = state.machine.memory;
  *free = state.machine.memory - state.used;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return simt::allocate(devPtr, size, Space::kDevice);
}
cudaError_t cudaMallocHost(void** ptr, size_t size) {
  return simt::allocate(ptr, size, Space::kPinned);
}
cudaError_t cudaFree(void* devPtr) { return simt::release(devPtr, Space::kDevice); }
cudaError_t cudaFreeHost(void* ptr) { return simt::release(ptr, Space::kPinned); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned /*flags*/) {
  const std::lock_guard lock(state.mutex);
  *pStream = state.streams.emplace_back(new CUstream_st);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::lock_guard lock(state.mutex);
  simt::drain(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const std::lock_guard lock(state.mutex);
  simt::drain(stream);
  std::erase(state.streams, stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
  const std::lock_guard lock(state.mutex);
  if (simt::space_of(devPtr, count) != Space::kDevice) simt::fail("a memset leaves device memory");
  stream->queue.emplace_back([=] { std::memset(devPtr, value, count); });
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const std::lock_guard lock(state.mutex);
  const bool up = kind == cudaMemcpyHostToDevice;
  if (simt::space_of(up ? dst : src, count) != Space::kDevice ||
      simt::space_of(up ? src : dst, count) != Space::kPinned) {
    simt::fail("a copy is not between pinned and device memory");
  }
  (up ? state.counters.bytes_uploaded : state.counters.bytes_downloaded) += count;
  const bool corrupt = !up && state.machine.corrupt_downloads;
  stream->queue.emplace_back([=] {
    std::memcpy(dst, src, count);
    if (corrupt) *static_cast<unsigned char*>(dst) ^= 1;
  });
  return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming)
