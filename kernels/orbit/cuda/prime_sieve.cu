#include "kernels/orbit/cuda/prime_sieve.cuh"

#include <cmath>

#include "kernels/orbit/cuda/sieve.cuh"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {
namespace {

struct TileBitmap {
  u32 words[PrimeSieve::kLargestTile / 32];
};

__global__ void sieve_candidates(Window chunk, BaseView base, PrimeSieve::Primes wanted,
                                 DeviceSpan<u32> bitmap) {
  u32* words = shared_memory<TileBitmap>().words;
  const Tile tile = own_tile(chunk, base);
  const u32 possible =
      wanted == PrimeSieve::Primes::kAll ? kAllLanes : ~(0x1111'1111U << (1 - tile.first) % 4);
  for (u32 i = threadIdx.x; 32 * i < tile.count; i += kSieveThreads) {
    const u32 one = tile.first == 1 && i == 0 ? 1 : 0;
    words[i] = (possible | one) & static_cast<u32>(low_bits(tile.count - 32 * i));
  }
  __syncthreads();
  const bool among_base = tile.first <= base.bound;
  for_each_multiple<Sieved::kModulus>(tile, base, [&](u32 cell, u32 prime) {
    if (among_base && tile.first + cell == base.primes[prime].half()) return;
    atomicAnd(&words[cell / 32], ~(1U << cell % 32));
  });
  __syncthreads();
  for (u32 i = threadIdx.x; 32 * i < tile.count; i += kSieveThreads) {
    bitmap[tile.offset / 32 + i] = words[i];
  }
}

// Where the base stops short of the square root, the sieve's survivors are put to Miller-Rabin.
// `counts` gets one more entry than there are words, for the scan to leave the total in.
__global__ void count_candidates(Window chunk, u64 surely_prime, DeviceSpan<u32> bitmap,
                                 DeviceSpan<u32> counts) {
  const u64 i = item_index();
  if (i == bitmap.size()) counts[i] = 0;
  if (i >= bitmap.size()) return;
  u32 word = bitmap[i];
  if (modulus_of(chunk.first + chunk.count - 1) > surely_prime) {
    for (u32 left = word; left != 0; left &= left - 1) {
      const u64 n = modulus_of(chunk.first + 32 * i + lowest_bit(left));
      if (n > surely_prime && !is_odd_prime(n)) word &= ~(1U << lowest_bit(left));
    }
    bitmap[i] = word;
  }
  counts[i] = count_ones(word);
}

__global__ void list_candidates(DeviceSpan<const u32> bitmap, DeviceSpan<const u32> ranks,
                                DeviceSpan<u32> candidates) {
  const u64 i = item_index();
  if (i >= bitmap.size()) return;
  u32 rank = ranks[i];
  for (u32 left = bitmap[i]; left != 0; left &= left - 1) {
    candidates[rank++] = static_cast<u32>(32 * i) + lowest_bit(left);
  }
}

__global__ void sieve_candidate_factors(Window chunk, BaseView base, DeviceSpan<const u32> bitmap,
                                        DeviceSpan<const u32> ranks, FactorListsView factors) {
  u32* words = shared_memory<TileBitmap>().words;
  const Tile tile = own_tile(chunk, base);
  for (u32 i = threadIdx.x; 32 * i < tile.count; i += kSieveThreads) {
    words[i] = bitmap[tile.offset / 32 + i];
  }
  __syncthreads();
  for_each_multiple<Sieved::kMMinusOne>(tile, base, [&](u32 cell, u32 prime) {
    const u32 word = words[cell / 32];
    // m = 1 is skipped, since every prime divides m - 1 = 0.
    if ((word >> cell % 32 & 1) == 0 || tile.first + cell == 1) return;
    const u32 before = count_ones(word & ((1U << cell % 32) - 1));
    const u32 owner = ranks[(tile.offset + cell) / 32] + before;
    factors.at(owner, atomicAdd(&factors.counts[owner], 1U)) = prime;
  });
}

}  // namespace

// Montgomery and Vaughan: y consecutive numbers hold at most 2y / log y primes.
u64 PrimeSieve::most_candidates(u64 chunk_size) {
  const double y = 2 * static_cast<double>(chunk_size);
  return lesser(chunk_size, static_cast<u64>(2 * y / std::log(y)) + 2);
}

u64 PrimeSieve::bytes(u64 chunk_size, u64 largest_m) {
  return chunk_size / 4 + most_candidates(chunk_size) * (FactorLists::bytes_each(largest_m) + 4);
}

PrimeSieve::PrimeSieve(const BaseView& base, u64 chunk_size, u64 largest_m)
    : base_(base),
      bitmap_(divide_up(chunk_size, 32)),
      ranks_(bitmap_.size() + 1),
      offsets_(most_candidates(chunk_size)),
      factors_(offsets_.size(), largest_m) {}

Candidates PrimeSieve::find(Stream& stream, Steps& steps, Window chunk, Primes wanted) {
  const auto bitmap = bitmap_.first(divide_up(chunk.count, 32));
  const auto ranks = ranks_.first(bitmap.size() + 1);
  launch(stream, tiles_of(chunk, base_), sieve_candidates, chunk, base_, wanted, bitmap);
  launch(stream, each_of(ranks.size()), count_candidates, chunk, u64{base_.bound} * base_.bound,
         bitmap, ranks);
  steps.running_totals(ranks);
  const auto offsets = offsets_.first(download_one(stream, ranks, bitmap.size()));
  if (offsets.empty()) return {};
  const FactorListsView factors = factors_.first(offsets.size());
  clear(stream, factors.counts);
  launch(stream, each_of(bitmap.size()), list_candidates, bitmap, ranks, offsets);
  launch(stream, tiles_of(chunk, base_), sieve_candidate_factors, chunk, base_, bitmap, ranks,
         factors);
  return {base_, chunk.first, offsets, factors};
}

}  // namespace nimbit::cuda
