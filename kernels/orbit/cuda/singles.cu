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

__global__ void count_row_cosets(SievingView sieving, RowNumbers numbers, DeviceRows rows,
                                 DeviceColumn out) {
  auto& shared = shared_memory<BlockFactors>();
  const u64 i = item_index();
  if (!rows.has(i)) return;
  out.set(rows[i],
          count_cosets<ByRho>(numbers.modulus(rows[i]), sieving.base, sieving.trial(),
                              [&](u32 j) -> CosetFactor& { return shared.slots[j][threadIdx.x]; }));
}

struct BlockExponents {
  u64 slots[kMostOddPrimesInAWord][kItemThreads];
};

__global__ void find_roots(SievingView sieving, RowNumbers numbers, DeviceRows rows,
                           DeviceColumn out) {
  auto& shared = shared_memory<BlockExponents>();
  const u64 i = item_index();
  if (!rows.has(i)) return;
  out.set(rows[i],
          least_root<ByRho>(numbers.modulus(rows[i]), numbers.moduli.selection != Subset::kAll,
                            sieving.trial(), sieving.use_doubles,
                            [&](u32 j) -> u64& { return shared.slots[j][threadIdx.x]; }));
}

__global__ void find_statistics(Stat stat, SievingView sieving, RowNumbers numbers, DeviceRows rows,
                                DeviceColumn out) {
  const u64 i = item_index();
  if (!rows.has(i)) return;
  out.set(rows[i],
          statistic_alone<ByRho>(stat, numbers.modulus(rows[i]), sieving.base, sieving.trial()));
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

void compute_alone(Stream& stream, const SievingView& sieving, Stat stat, RowNumbers numbers,
                   DeviceRows rows, DeviceColumn out) {
  if (stat.needs_cosets()) {
    launch(stream, {divide_up(rows.most, kCosetThreads), kCosetThreads},
           NIMBIT_KERNEL(count_row_cosets), sieving, numbers, rows, out);
  } else if (stat.kind == StatKind::kRoot) {
    launch(stream, each_of(rows.most), NIMBIT_KERNEL(find_roots), sieving, numbers, rows, out);
  } else {
    launch(stream, each_of(rows.most), NIMBIT_KERNEL(find_statistics), stat, sieving, numbers, rows,
           out);
  }
}

}  // namespace nimbit::cuda
