// Small tables on the device: a game to a block of one warp, with its bitmaps in shared memory.
#include "kernels/census/small_table.hpp"
#include "kernels/device/compiler.cuh"

namespace nimbit::cuda {
namespace {

struct OneWarp {
  __device__ static u32 member() { return threadIdx.x; }
  __device__ static u32 size() { return kWarp; }
  __device__ static void sync() { __syncthreads(); }

  __device__ static void block(const Blocking& blocking) {
    for (u32 dx = threadIdx.x; dx < blocking.rows; dx += kWarp) blocking.apply(dx);
  }
};

__global__ void solve_small_tables(SmallTables job, DeviceSpan<const u32> starts,
                                   DeviceSpan<const u32> moves, DeviceSpan<SmallResult> out) {
  const u32 first = starts[blockIdx.x];
  SmallTable<OneWarp> table(job, reinterpret_cast<u64*>(shared_words()), job.rows);
  const SmallResult result = table.solve(moves.data() + first, starts[blockIdx.x + 1] - first);
  if (threadIdx.x == 0) out[blockIdx.x] = result;
}

class DeviceSmallTables final : public SmallTableEngine {
 public:
  void solve(SmallTables job, std::span<const u32> starts, std::span<const u32> moves,
             std::span<SmallResult> out) override {
    const auto results = results_.room_for(out.size());
    const auto words = static_cast<u32>(2 * SmallTables::kBitmaps * job.rows * job.width());
    launch(stream_, {out.size(), kWarp, words}, NIMBIT_KERNEL(solve_small_tables), job,
           upload(stream_, starts, starts_), upload(stream_, moves, moves_), results);
    download(stream_, results, out.data());
  }

 private:
  Stream stream_;
  DeviceArray<u32> starts_;
  DeviceArray<u32> moves_;
  DeviceArray<SmallResult> results_;
};

}  // namespace

std::unique_ptr<SmallTableEngine> make_small_table_engine() {
  return std::make_unique<DeviceSmallTables>();
}

}  // namespace nimbit::cuda
