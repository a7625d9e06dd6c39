#include "kernels/orbit/cuda/roots.hpp"

#include "kernels/device/shared_rows.cuh"

namespace nimbit::cuda {
namespace {

// A bit for each number below 32 that is no square modulo the odd prime, which is above 32. The
// symbol of a product is the product of the symbols.
__device__ u32 small_nonsquares(u64 prime, const SievingView& sieving) {
  u32 nonsquares = 0;
  for (u32 q = 2, place = 0; q < 32; q = sieving.primes[place++].prime) {
    u32 with_odd_power = 0;
    for (u32 power = q; power < 32; power *= q) {
      for (u32 multiple = power; multiple < 32; multiple += power) with_odd_power ^= 1U << multiple;
    }
    nonsquares ^= jacobi_symbol(q, prime) == -1 ? with_odd_power : 0;
  }
  return nonsquares;
}

__global__ void list_groups(RowNumbers numbers, DeviceRows rows, u64 first, SievingView sieving,
                            QueueView<u64> sizes, DeviceSpan<RootSearch> searches,
                            DeviceColumn out) {
  if (item_index() >= searches.size() || !rows.has(first + item_index())) return;
  const u32 row = rows[first + item_index()];
  const u64 n = numbers.modulus(row);
  const CyclicGroup group =
      CyclicGroup::of<ByRho>(n, numbers.moduli.selection != Subset::kAll, sieving.trial());
  if (group.size == 0) return out.set(row, n <= 4 ? n - 1 : 0);
  const u32 units = n % 2 == 0 ? 0xAAAA'AAAA : kAllLanes;
  searches[sizes.push(group.size)] = {
      .group = group,
      .row = row,
      .small_candidates = group.prime > 32 ? small_nonsquares(group.prime, sieving) & units : 0};
}

__device__ bool is_unit_power(u64 odd, u32 base, u64 exponent, bool use_doubles) {
  if (use_doubles && FloatingRing::serves(odd, base))
    return FloatingRing(odd, base).raise_by_bits(exponent) == 1;
  const auto in_words = [&]<class Word>(const Montgomery<Word>& ring) {
    return ring.power_of(ring.encode(base), exponent) == ring.one();
  };
  return odd <= kMaxU32 ? in_words(Montgomery(static_cast<u32>(odd))) : in_words(Montgomery(odd));
}

__global__ void search_roots(DeviceSpan<const RootSearch> searches, SievingView sieving,
                             FactorLists lists, DeviceColumn out) {
  RootSearch search{};
  FactorsLeft<u64> all;
  FactorsLeft<u64> left;
  u32 candidate = 0;
  const auto next_candidate = [&] {
    u32& small = search.small_candidates;
    candidate = small != 0 ? take_lowest_bit(small) : search.group.next_candidate(candidate);
    left = all;
    out.set(search.row, candidate);
  };
  const auto start = [&](u32 i) {
    search = searches[i];
    all = {.rest = odd_part(search.group.size), .head = lists.heads[i]};
    candidate = 1;
    next_candidate();
    return left.rest > 1;
  };
  share_rows(searches.size(), start, [&](u32 i) {
    const u64 exponent = left.take(lists, i, sieving).quotient(search.group.size);
    if (is_unit_power(search.group.odd_modulus(), candidate, exponent, sieving.use_doubles))
      next_candidate();
    return left.rest > 1;
  });
}

}  // namespace

RootFinder::RootFinder(Stream& stream, const SievingView& sieving, u64 most_rows, u64 largest)
    : stream_(stream),
      sieving_(sieving),
      searches_(lesser(most_rows, Factorer::kBatch)),
      sizes_(stream, searches_.size()),
      factorer_(stream, sieving, Factorer::Start::kTrialDivision, searches_.size(), largest) {}

void RootFinder::find(RowNumbers numbers, DeviceRows rows, DeviceColumn out) {
  for (u64 first = 0; first < rows.most; first += searches_.size()) {
    launch(stream_, each_of(lesser(searches_.size(), rows.most - first)),
           NIMBIT_KERNEL(list_groups), numbers, rows, first, sieving_, sizes_.view(),
           searches_.all(), out);
    const auto sizes = sizes_.take(stream_);
    const FactorLists lists = factorer_.factor(RowNumbers::of(sizes), 0);
    launch(stream_, shared_rows(sizes.size()), NIMBIT_KERNEL(search_roots),
           searches_.first(sizes.size()), sieving_, lists, out);
  }
}

}  // namespace nimbit::cuda
