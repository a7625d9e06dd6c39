// The CUDA runtime calls that nimbit makes. A stream only queues its work, and runs it when someone
// waits, in a seeded order with the other streams': so a missing wait, or a buffer reused too soon,
// gives a wrong answer here as it would now and then on a device.
#include <thrust/system_error.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "simt/control.hpp"
#include "simt/device.hpp"
#include "simt/scheduler.hpp"

struct CUstream_st {
  int device;
  std::deque<std::function<void()>> queue{};
};

namespace simt {
namespace {

enum class Space : std::uint8_t { kPageable, kPinned, kDevice };

struct Region {
  std::size_t bytes;
  Space space;
  int device;
};

Machine machine_from_environment() {
  const char* devices = std::getenv("SIMT_DEVICES");
  return {.devices = devices != nullptr ? std::stoi(devices) : 1};
}

struct State {
  std::mutex mutex;
  Machine machine = machine_from_environment();
  Counters counters;
  std::uint64_t random = 1;
  std::array<std::uint64_t, kMostDevices> used{};
  std::map<const char*, Region> regions;
  std::vector<cudaStream_t> streams;
};

State state;
thread_local cudaError_t last_error = cudaSuccess;
thread_local int current = 0;

std::uint64_t& used_on(int device) { return state.used.at(static_cast<std::size_t>(device)); }

std::uint64_t& launches_here() {
  return state.counters.launches_on.at(static_cast<std::size_t>(current));
}

bool is_faulty_here() {
  return current == state.machine.faulty_device && launches_here() >= state.machine.sound_launches;
}

void require_current(cudaStream_t stream) {
  if (stream->device != current) fail("a stream is used while another device is current");
}

Space space_of(const void* memory, std::size_t bytes) {
  const auto* first = static_cast<const char*>(memory);
  auto region = state.regions.upper_bound(first);
  if (region == state.regions.begin()) return Space::kPageable;
  --region;
  if (region->second.space == Space::kDevice && region->second.device != current)
    return Space::kPageable;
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
  if (space == Space::kDevice &&
      bytes + state.machine.hidden_use + used_on(current) > state.machine.memory) {
    return failure(cudaErrorMemoryAllocation);
  }
  *memory = std::malloc(bytes);
  if (*memory == nullptr) return failure(cudaErrorMemoryAllocation);
  fill_with_garbage(*memory, bytes);
  state.regions[static_cast<const char*>(*memory)] = {bytes, space, current};
  used_on(current) += space == Space::kDevice ? bytes : 0;
  ++state.counters.allocations;
  return cudaSuccess;
}

// It does not wait for queued work, since CUDA does not promise to.
cudaError_t release(void* memory, Space space) {
  const std::lock_guard lock(state.mutex);
  const auto region = state.regions.find(static_cast<const char*>(memory));
  if (region == state.regions.end() || region->second.space != space)
    fail("a bad pointer is freed");
  used_on(region->second.device) -= space == Space::kDevice ? region->second.bytes : 0;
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
  current = 0;
}

Machine machine() {
  const std::lock_guard lock(state.mutex);
  return state.machine;
}

Counters counters() {
  const std::lock_guard lock(state.mutex);
  return state.counters;
}

void count_compilation() {
  const std::lock_guard lock(state.mutex);
  ++state.counters.compilations;
}

cudaError_t failure(cudaError_t error) { return last_error = error; }

void launch(cudaStream_t stream, unsigned blocks, unsigned threads, std::function<void()> kernel) {
  const std::lock_guard lock(state.mutex);
  require_current(stream);
  if (blocks == 0 || threads == 0 || threads > kMostThreads) {
    failure(cudaErrorInvalidConfiguration);
  } else if (state.machine.fail_launches && is_faulty_here()) {
    failure(static_cast<cudaError_t>(state.machine.launch_error));
  } else {
    ++state.counters.launches;
    ++launches_here();
    state.counters.threads += std::uint64_t{blocks} * threads;
    state.counters.most_blocks = std::max<std::uint64_t>(state.counters.most_blocks, blocks);
    stream->queue.emplace_back([blocks, threads, body = std::move(kernel)] {
      run_grid(blocks, threads, body, next_random(state.random));
    });
  }
}

void begin_library_step(cudaStream_t stream) {
  const std::lock_guard lock(state.mutex);
  require_current(stream);
  if (state.machine.fail_library_steps && is_faulty_here())
    throw thrust::system_error(EIO, thrust::generic_category(), "planted");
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

cudaError_t cudaSetDevice(int device) {
  if (state.machine.forked) return simt::failure(cudaErrorInitializationError);
  if (device >= state.machine.devices) return simt::failure(cudaErrorInvalidDevice);
  simt::current = device;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = simt::current;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int /*device*/) {
  *prop = {};
  std::ranges::copy(std::string_view("emulator"), prop->name);
  prop->major = 9;
  prop->totalGlobalMem = state.machine.memory;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int /*device*/) {
  const std::map<cudaDeviceAttr, int> known{
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
      {cudaDevAttrComputeCapabilityMajor, state.machine.architecture / 10},
      {cudaDevAttrComputeCapabilityMinor, state.machine.architecture % 10}};
  if (!known.contains(attr)) return cudaErrorInvalidValue;
  *value = known.at(attr);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const std::lock_guard lock(state.mutex);
  *total = state.machine.memory;
  *free = state.machine.memory - simt::used_on(simt::current);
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
  *pStream = state.streams.emplace_back(new CUstream_st{simt::current});
  state.counters.most_streams =
      std::max<std::uint64_t>(state.counters.most_streams, state.streams.size());
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::lock_guard lock(state.mutex);
  simt::drain(stream);
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const std::lock_guard lock(state.mutex);
  for (cudaStream_t stream : state.streams) {
    if (stream->device == simt::current) simt::drain(stream);
  }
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
  const bool corrupt =
      !up && count > sizeof(unsigned) && state.machine.corrupt_downloads && simt::is_faulty_here();
  stream->queue.emplace_back([=] {
    std::memcpy(dst, src, count);
    if (corrupt) *static_cast<unsigned char*>(dst) ^= 1;
  });
  return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming)
