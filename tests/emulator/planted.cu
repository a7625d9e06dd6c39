#include "tests/emulator/planted.hpp"

#include <numeric>
#include <simt/control.hpp>

#include "kernels/device/compiler.cuh"

namespace nimbit::test {
namespace {

using cuda::DeviceSpan;

constexpr u32 kBlocks = 3;
constexpr u32 kThreads = 64;
constexpr u32 kItems = kBlocks * kThreads;

struct Shared {
  u32 items[kThreads];
};

// Adds up the items, each by way of another thread's shared memory and another lane.
__global__ void add_up(Bug bug, DeviceSpan<const u32> items, DeviceSpan<u32> results) {
  u32* shared = cuda::shared_memory<Shared>().items;
  const u32 thread = threadIdx.x;
  if (bug == Bug::kReturnBeforeBarrier && thread == 5) return;
  if (bug != Bug::kUnsetSharedMemory || thread != 5) {
    shared[thread] = items[cuda::item_index() + (bug == Bug::kGlobalOverrun ? 1 : 0)];
  }
  if (bug != Bug::kNoBarrier) __syncthreads();
  u32 item = shared[(thread + 33) % (bug == Bug::kSharedOverrun ? kThreads + 1 : kThreads)];
  if (bug == Bug::kReturnBeforeShuffle && thread == 5) return;
  item = __shfl_xor_sync(cuda::kAllLanes, item, 1);
  if (bug == Bug::kNoAtomic) {
    results[0] += item;
  } else {
    atomicAdd(&results[0], item);
  }
  if (bug == Bug::kRaceBetweenBlocks && thread == 0 && blockIdx.x < 2) results[1] = blockIdx.x;
}

}  // namespace

bool run_planted(Bug bug, std::uint64_t seed) {
  simt::reset({.seed = seed});
  const cuda::DeviceArray<u32> items(kItems);
  const cuda::DeviceArray<u32> results(2);
  const cuda::Allocation pinned(cuda::Allocation::Kind::kPinned, kItems * sizeof(u32));
  cuda::Stream copier;
  cuda::Stream worker;
  auto* host = static_cast<u32*>(pinned.data());
  std::iota(host, host + kItems, 1);
  cudaMemcpyAsync(items.all().data(), host, kItems * sizeof(u32), cudaMemcpyHostToDevice,
                  copier.handle());
  if (bug == Bug::kPinnedReusedTooSoon) host[0] = 0;
  if (bug != Bug::kStreamsUnordered) copier.wait();
  clear(worker, results.all());
  cuda::launch(worker, {kBlocks, bug == Bug::kTooManyThreads ? 1025 : kThreads},
               NIMBIT_KERNEL(add_up), bug, items.all(), results.all());
  cudaMemcpyAsync(host, results.all().data(), sizeof(u32), cudaMemcpyDeviceToHost, worker.handle());
  if (bug != Bug::kNoWait) worker.wait();
  return host[0] == kItems * (kItems + 1) / 2;
}

}  // namespace nimbit::test
