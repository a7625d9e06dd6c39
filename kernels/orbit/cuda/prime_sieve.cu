#include <cmath>

#include "kernels/orbit/cuda/prime_sieve.hpp"
#include "kernels/orbit/cuda/sieve.cuh"

namespace nimbit::cuda {
namespace {

constexpr u32 kTileWords = PrimeSieve::kLargestTile / 32;
constexpr u32 kPatternPrimes = 30;  // the odd primes below 128

struct TileBitmap {
  u32 words[kTileWords];
};

// The smallest primes would strike each word many times. So each thread keeps its words in
// registers, and clears all the multiples of such a prime in a word at once.
__device__ void start_with_patterns(Tile tile, const SievingView& sieving, u32* words) {
  constexpr u32 kOwnWords = kTileWords / kSieveThreads;
  u32 struck[kOwnWords] = {};
  for (u32 i = 0; i < kPatternPrimes; ++i) {
    const SievingPrime& p = sieving.primes[i];
    u32 comb = 0;
    for (u32 bit = 0; bit < 32; bit += p.prime) comb |= 1U << bit;
    const u32 step = p.remainder(u64{32} * kSieveThreads);
    u32 shift = first_multiple(p, tile.first + u64{32} * threadIdx.x, Sieved::kTwoXMinusOne);
    NIMBIT_UNROLL
    for (u32& word : struck) {
      word |= shift < 32 ? comb << shift : 0;
      shift = lesser(shift - step, shift - step + p.prime);
    }
  }
  NIMBIT_UNROLL
  for (u32 j = 0; j < kOwnWords; ++j) words[threadIdx.x + j * kSieveThreads] = ~struck[j];
}

__global__ void sieve_candidates(Window chunk, SievingView sieving, DeviceSpan<u32> bitmap) {
  u32* words = shared_memory<TileBitmap>().words;
  const Tile tile = own_tile(chunk, sieving);
  start_with_patterns(tile, sieving, words);
  __syncthreads();
  for_each_multiple(tile, sieving, Sieved::kTwoXMinusOne, kPatternPrimes,
                    [&](u32 cell, u32) { atomicAnd(&words[cell / 32], ~(1U << cell % 32)); });
  __syncthreads();
  // These primes have struck themselves.
  for (u32 i = threadIdx.x; tile.first <= sieving.bound && i < sieving.tile_primes;
       i += kSieveThreads) {
    const u64 cell = sieving.primes[i].half() - tile.first;
    if (cell < tile.count) atomicOr(&words[cell / 32], 1U << cell % 32);
  }
  __syncthreads();
  for (u32 i = threadIdx.x; 32 * i < tile.count; i += kSieveThreads)
    bitmap[tile.offset / 32 + i] = words[i] & static_cast<u32>(low_bits(tile.count - 32 * i));
}

__global__ void strike_large(Window chunk, SievingView sieving, DeviceSpan<u32> bitmap) {
  for_each_large_multiple(chunk, sieving, Sieved::kTwoXMinusOne, [&](u32 cell, u32 prime) {
    if (chunk.first + cell != sieving.primes[prime].half())
      atomicAnd(&bitmap[cell / 32], ~(1U << cell % 32));
  });
}

// `counts` gets one more entry than there are words, for the scan to leave the total in.
__global__ void count_candidates(Window chunk, Moduli moduli, bool with_first_m,
                                 DeviceSpan<u32> bitmap, DeviceSpan<u32> counts) {
  const u64 i = item_index();
  if (i == bitmap.size()) counts[i] = 0;
  if (i >= bitmap.size()) return;
  u32 word = bitmap[i];
  for (u32 left = word; left != 0; left &= left - 1) {
    const u64 n = modulus_of(chunk.first + 32 * i + lowest_bit(left));
    if (!(n == 1 ? with_first_m : moduli.may_select(n))) word &= ~(1U << lowest_bit(left));
  }
  bitmap[i] = word;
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

// Where the sieve stops short of the square root, its survivors are put to Miller-Rabin.
__global__ void strike_composites(Window chunk, DeviceSpan<const u32> cells, Witnesses witnesses,
                                  DeviceSpan<u32> bitmap) {
  if (item_index() >= cells.size()) return;
  const u32 cell = cells[item_index()];
  const u64 n = modulus_of(chunk.first + cell);
  if (n > 1 && !passes_witnesses(n, witnesses.first, witnesses.end))
    atomicAnd(&bitmap[cell / 32], ~(1U << cell % 32));
}

}  // namespace

// Montgomery and Vaughan: y consecutive numbers hold at most 2y / log y primes.
u64 PrimeSieve::most_candidates(u64 chunk_size) {
  const double y = 2 * static_cast<double>(chunk_size);
  return lesser(chunk_size, static_cast<u64>(2 * y / std::log(y)) + 2);
}

PrimeSieve::PrimeSieve(const SievingView& sieving, Moduli moduli, u64 chunk_size, u64 largest)
    : sieving_(sieving),
      moduli_(moduli),
      bitmap_(divide_up(chunk_size, 32)),
      ranks_(bitmap_.size() + 1),
      offsets_(sieving.reaches_root(largest) ? most_candidates(chunk_size) : chunk_size) {}

Candidates PrimeSieve::find(Stream& stream, Steps& steps, Window chunk) {
  const auto bitmap = bitmap_.first(divide_up(chunk.count, 32));
  const auto ranks = ranks_.first(bitmap.size() + 1);
  launch(stream, tiles_of(chunk, sieving_), NIMBIT_KERNEL(sieve_candidates), chunk, sieving_,
         bitmap);
  launch(stream, large_primes_of(sieving_), NIMBIT_KERNEL(strike_large), chunk, sieving_, bitmap);
  const auto list = [&] {
    launch(stream, each_of(ranks.size()), NIMBIT_KERNEL(count_candidates), chunk, moduli_,
           moduli_.selects_first_m(), bitmap, ranks);
    steps.running_totals(ranks);
    const auto listed = offsets_.first(download_one(stream, ranks, bitmap.size()));
    if (!listed.empty())
      launch(stream, each_of(bitmap.size()), NIMBIT_KERNEL(list_candidates), bitmap, ranks, listed);
    return listed;
  };
  auto offsets = list();
  for (const Witnesses witnesses : kWitnessStages) {
    if (sieving_.reaches_root(modulus_of(chunk.last()))) break;
    launch(stream, each_of(offsets.size()), NIMBIT_KERNEL(strike_composites), chunk, offsets,
           witnesses, bitmap);
    offsets = list();
  }
  return {chunk, bitmap, ranks, offsets};
}

}  // namespace nimbit::cuda
