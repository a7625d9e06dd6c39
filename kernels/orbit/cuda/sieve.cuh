// The building blocks of the device's sieves: each block takes one tile of the chunk.
#pragma once

#include "kernels/device/compiler.cuh"
#include "kernels/orbit/cuda/device_base.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {

inline constexpr u32 kSieveThreads = 256;

struct Tile {
  u64 first;   // its first m
  u32 offset;  // its first cell in the chunk
  u32 count;
};

inline Grid tiles_of(Window chunk, const BaseView& base) {
  return {divide_up(chunk.count, base.tile), kSieveThreads};
}

__device__ inline Tile own_tile(Window chunk, const BaseView& base) {
  const u32 offset = blockIdx.x * base.tile;
  return {chunk.first + offset, offset, lesser(base.tile, static_cast<u32>(chunk.count) - offset)};
}

// The number that is sieved for each m: N = 2m - 1, or m - 1.
enum class Sieved : u8 { kModulus, kMMinusOne };

// Calls visit(cell in the tile, place of the prime in the base) for every base prime that divides
// a cell's number, from some thread of the block.
template <Sieved kSieved, class Visit>
__device__ void for_each_multiple(Tile tile, const BaseView& base, Visit visit) {
  const auto share = [&](u32 first, u32 end, u32 team_size) {
    const u32 member = threadIdx.x % team_size;
    for (u32 i = first + threadIdx.x / team_size; i < end; i += kSieveThreads / team_size) {
      const BasePrime& p = base.primes[i];
      const u32 start = p.distance(tile.first, kSieved == Sieved::kModulus ? p.half() : 1);
      const u32 stride = team_size * p.prime;
      for (u32 cell = start + member * p.prime; cell < tile.count; cell += stride) visit(cell, i);
    }
  };
  share(0, base.block_primes, kSieveThreads);
  share(base.block_primes, base.warp_primes, kWarp);
  share(base.warp_primes, static_cast<u32>(base.primes.size()), 1);
}

}  // namespace nimbit::cuda
