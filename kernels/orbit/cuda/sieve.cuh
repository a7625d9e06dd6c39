// The building blocks of the device's sieves. Each block takes one *tile* of the chunk, with the
// primes that have a multiple in every tile. The larger primes are sieved once for the whole chunk,
// by a kernel of their own.
#pragma once

#include "kernels/device/compiler.cuh"
#include "kernels/orbit/cuda/sieving_primes.hpp"

namespace nimbit::cuda {

inline constexpr u32 kSieveThreads = 256;

struct Tile {
  u64 first;   // the number of its first cell
  u32 offset;  // that cell's place in the chunk
  u32 count;
};

inline Grid tiles_of(Window chunk, const SievingView& sieving) {
  return {divide_up(chunk.count, sieving.tile), kSieveThreads};
}

__device__ inline Tile own_tile(Window chunk, const SievingView& sieving) {
  const u32 offset = blockIdx.x * sieving.tile;
  return {chunk.first + offset, offset,
          lesser(sieving.tile, static_cast<u32>(chunk.count) - offset)};
}

// What is sieved for the cell with the number x.
enum class Sieved : u8 { kX, kXMinusOne, kTwoXMinusOne };

// The first cell from `first` on where the prime divides what is sieved.
__device__ inline u32 first_multiple(const SievingPrime& p, u64 first, Sieved sieved) {
  return p.distance(first, sieved == Sieved::kTwoXMinusOne ? p.half() : static_cast<u32>(sieved));
}

// Calls visit(cell in the tile, place of the prime) for the tile's primes from the place `from` on,
// from some thread of the block.
template <class Visit>
__device__ void for_each_multiple(Tile tile, const SievingView& sieving, Sieved sieved, u32 from,
                                  Visit visit) {
  const auto share = [&](u32 end, u32 team_size) {
    const u32 member = threadIdx.x % team_size;
    for (u32 i = from + threadIdx.x / team_size; i < end; i += kSieveThreads / team_size) {
      const SievingPrime& p = sieving.primes[i];
      const u32 stride = team_size * p.prime;
      for (u32 cell = first_multiple(p, tile.first, sieved) + member * p.prime; cell < tile.count;
           cell += stride) {
        visit(cell, i);
      }
    }
    from = greater(from, end);
  };
  share(sieving.block_primes, kSieveThreads);
  share(sieving.warp_primes, kWarp);
  share(sieving.tile_primes, 1);
}

inline Grid large_primes_of(const SievingView& sieving) {
  return each_of(u64{kWarp} * (sieving.large_warp_primes - sieving.tile_primes) +
                 sieving.primes.size() - sieving.large_warp_primes);
}

// In a kernel with that grid, calls visit(cell in the chunk, place of the prime) for the other
// primes.
template <class Visit>
__device__ void for_each_large_multiple(Window chunk, const SievingView& sieving, Sieved sieved,
                                        Visit visit) {
  const auto item = static_cast<u32>(item_index());
  const u32 in_warps = kWarp * (sieving.large_warp_primes - sieving.tile_primes);
  const u32 team_size = item < in_warps ? kWarp : 1;
  const u32 i = item < in_warps ? sieving.tile_primes + item / kWarp
                                : sieving.large_warp_primes + item - in_warps;
  if (i >= sieving.primes.size()) return;
  const SievingPrime& p = sieving.primes[i];
  const u32 stride = team_size * p.prime;
  for (u32 cell = first_multiple(p, chunk.first, sieved) + item % team_size * p.prime;
       cell < chunk.count; cell += stride) {
    visit(cell, i);
  }
}

}  // namespace nimbit::cuda
