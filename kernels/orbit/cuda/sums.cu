#include "kernels/orbit/cuda/sums.hpp"

#include "kernels/device/compiler.cuh"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {
namespace {

// Keeps a launch short however long the orbits are.
constexpr u64 kStretchesInLaunch = 1 << 20;

__global__ void plan_walks(RowNumbers rows, Descriptions descriptions, DeviceSpan<Walk> walks,
                           DeviceSpan<OrbitSum> sums) {
  const u64 i = item_index();
  if (i >= rows.count) return;
  const BaseOrder order = descriptions.orders[i];
  const u128 closed = closed_sum(rows.modulus(i) / 2 + 1, order, descriptions.totients[i]);
  walks[i] = {.modulus = rows.modulus(i), .first = 0, .length = closed != 0 ? 0 : order.period()};
  sums[i] = {low_word(closed), high_word(closed)};
}

// `counts` has one more entry than there are walks, for the scan to leave the total in.
__global__ void count_stretches(DeviceSpan<const Walk> walks, u32 stretch, DeviceSpan<u64> counts) {
  const u64 i = item_index();
  if (i < counts.size()) counts[i] = i < walks.size() ? divide_up(walks[i].length, stretch) : 0;
}

template <class Word>
__global__ void walk_stretches(u64 first, u64 end, u32 stretch, DeviceSpan<const Walk> walks,
                               DeviceSpan<const u64> first_stretches, DeviceSpan<OrbitSum> sums) {
  const u64 index = first + item_index();
  if (index >= end) return;
  u64 owner = 0;
  for (u64 past = walks.size(); past - owner > 1;) {
    const u64 middle = (owner + past) / 2;
    if (first_stretches[middle] <= index) {
      owner = middle;
    } else {
      past = middle;
    }
  }
  const Walk walk = walks[owner];
  const u64 skipped = (index - first_stretches[owner]) * stretch;
  const auto modulus = static_cast<Word>(walk.modulus);
  auto x = static_cast<Word>(folded_power(walk.modulus, walk.first + skipped));
  AtomicWord total = 0;
  for (auto left = static_cast<u32>(lesser<u64>(stretch, walk.length - skipped)); left > 0;
       --left) {
    total += x;
    x = lesser<Word>(2 * x, modulus - 2 * x);
  }
  if (atomicAdd(&sums[owner].low, total) + total < total)
    atomicAdd(&sums[owner].high, AtomicWord{1});
}

}  // namespace

SumFinder::SumFinder(u64 most_rows, u32 stretch)
    : stretch_(stretch), walks_(most_rows), first_stretches_(most_rows + 1), sums_(most_rows) {}

DeviceSpan<const OrbitSum> SumFinder::find(Stream& stream, Steps& steps, RowNumbers rows,
                                           Descriptions descriptions, u64 largest_modulus) {
  launch(stream, each_of(rows.count), NIMBIT_KERNEL(plan_walks), rows, descriptions, walks_.all(),
         sums_.all());
  // The sums of full orbits all have the closed form.
  if (rows.moduli.selection != Subset::kFull) run_walks(stream, steps, rows.count, largest_modulus);
  return sums_.all();
}

u128 SumFinder::walk(Stream& stream, Steps& steps, Walk walk) {
  upload(stream, {&walk, 1}, walks_.all());
  clear(stream, sums_.first(1));
  run_walks(stream, steps, 1, walk.modulus);
  const OrbitSum sum = download_one(stream, sums_.all(), 0);
  return join_words(sum.high, sum.low);
}

void SumFinder::run_walks(Stream& stream, Steps& steps, u64 count, u64 largest_modulus) {
  const auto walks = walks_.first(count);
  const auto first_stretches = first_stretches_.first(count + 1);
  launch(stream, each_of(count + 1), NIMBIT_KERNEL(count_stretches), walks, stretch_,
         first_stretches);
  steps.running_totals(first_stretches);
  const u64 stretches = download_one(stream, first_stretches, count);
  for (u64 first = 0; first < stretches; first += kStretchesInLaunch) {
    const u64 end = lesser(stretches, first + kStretchesInLaunch);
    launch(stream, each_of(end - first),
           largest_modulus <= kMaxU32 ? NIMBIT_KERNEL(walk_stretches<u32>)
                                      : NIMBIT_KERNEL(walk_stretches<u64>),
           first, end, stretch_, walks, first_stretches, sums_.all());
  }
}

}  // namespace nimbit::cuda
