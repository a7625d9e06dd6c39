#include "kernels/device/compiler.cuh"
#include "kernels/orbit/cosets.hpp"
#include "kernels/orbit/cuda/singles.hpp"

namespace nimbit::cuda {
namespace {

constexpr u32 kCosetThreads = 64;

struct BlockFactors {
  CosetFactor slots[CosetFactor::kMostInAWord][kCosetThreads];
};

__global__ void flag_probable_primes(RowNumbers rows, Witnesses witnesses, DeviceSpan<u8> flags) {
  if (item_index() >= rows.count) return;
  const u64 n = rows.modulus(item_index());
  const bool stays = n <= 2 ? n == 2 || rows.moduli.selection == Subset::kFull
                            : n % 2 == 1 && passes_witnesses(n, witnesses.first, witnesses.end);
  flags[item_index()] = stays ? 1 : 0;
}

__global__ void flag_selected(RowNumbers rows, Descriptions described, DeviceSpan<u8> flags) {
  const u64 i = item_index();
  if (i < rows.count)
    flags[i] = rows.moduli.selects(rows.modulus(i), described.orders[i], {}) ? 1 : 0;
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

__global__ void find_statistics(Stat stat, SievingView sieving, RowNumbers numbers, DeviceRows rows,
                                DeviceColumn out) {
  const u64 i = item_index();
  if (!rows.has(i)) return;
  out.set(rows[i],
          statistic_alone<ByRho>(stat, numbers.modulus(rows[i]), sieving.base, sieving.trial()));
}

}  // namespace

ListSelector::ListSelector(Stream& stream, u64 most_rows)
    : stream_(stream), flags_(most_rows), kept_(most_rows), earlier_(most_rows) {}

void ListSelector::keep_flagged(Steps& steps, RowNumbers& rows) {
  if (rows.count == 0) return;
  std::swap(kept_, earlier_);
  rows.offsets = rows.offsets.empty() ? steps.flagged_places(flags_.first(rows.count), kept_.all())
                                      : steps.keep_flagged(rows.offsets, flags_.all(), kept_.all());
  rows.count = rows.offsets.size();
}

void ListSelector::keep_primes(Steps& steps, RowNumbers& rows) {
  for (const Witnesses witnesses : kWitnessStages) {
    launch(stream_, each_of(rows.count), NIMBIT_KERNEL(flag_probable_primes), rows, witnesses,
           flags_.all());
    keep_flagged(steps, rows);
  }
}

void ListSelector::keep_selected(Steps& steps, RowNumbers& rows, Descriptions described) {
  launch(stream_, each_of(rows.count), NIMBIT_KERNEL(flag_selected), rows, described, flags_.all());
  keep_flagged(steps, rows);
}

void compute_singly(Stream& stream, const SievingView& sieving, Stat stat, RowNumbers numbers,
                    DeviceRows rows, DeviceColumn out) {
  if (stat.needs_cosets()) {
    launch(stream, {divide_up(rows.most, kCosetThreads), kCosetThreads},
           NIMBIT_KERNEL(count_row_cosets), sieving, numbers, rows, out);
  } else {
    launch(stream, each_of(rows.most), NIMBIT_KERNEL(find_statistics), stat, sieving, numbers, rows,
           out);
  }
}

}  // namespace nimbit::cuda
