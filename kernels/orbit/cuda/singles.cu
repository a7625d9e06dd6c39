#include "kernels/device/compiler.cuh"
#include "kernels/orbit/cosets.hpp"
#include "kernels/orbit/cuda/singles.hpp"

namespace nimbit::cuda {
namespace {

constexpr u32 kCosetThreads = 64;

struct BlockFactors {
  CosetFactor slots[CosetFactor::kMostInAWord][kCosetThreads];
};

// Writes the flags if there are any, and otherwise the descriptions.
__global__ void factor_rows(SievingView sieving, RowNumbers rows, DeviceSpan<u8> flags,
                            Descriptions out) {
  const u64 i = item_index();
  if (i >= rows.count) return;
  const u64 n = rows.modulus(i);
  Totients totients;
  const BaseOrder order = describe_modulus<ByRho>(n, sieving.base, sieving.trial(), totients);
  if (flags.empty()) return out.set(i, order, totients);
  flags[i] = rows.moduli.selects(n, order, totients) ? 1 : 0;
}

__global__ void count_row_cosets(SievingView sieving, RowNumbers rows, DeviceSpan<u64> cosets) {
  auto& shared = shared_memory<BlockFactors>();
  const u64 i = item_index();
  if (i >= rows.count) return;
  cosets[i] =
      count_cosets<ByRho>(rows.modulus(i), sieving.base, sieving.trial(),
                          [&](u32 j) -> CosetFactor& { return shared.slots[j][threadIdx.x]; });
}

}  // namespace

void select_singly(Stream& stream, const SievingView& sieving, RowNumbers rows,
                   DeviceSpan<u8> flags) {
  launch(stream, each_of(rows.count), NIMBIT_KERNEL(factor_rows), sieving, rows, flags,
         Descriptions{});
}

void describe_singly(Stream& stream, const SievingView& sieving, RowNumbers rows,
                     Descriptions out) {
  launch(stream, each_of(rows.count), NIMBIT_KERNEL(factor_rows), sieving, rows, DeviceSpan<u8>{},
         out);
}

void count_cosets_singly(Stream& stream, const SievingView& sieving, RowNumbers rows,
                         DeviceSpan<u64> cosets) {
  launch(stream, {divide_up(rows.count, kCosetThreads), kCosetThreads},
         NIMBIT_KERNEL(count_row_cosets), sieving, rows, cosets);
}

}  // namespace nimbit::cuda
