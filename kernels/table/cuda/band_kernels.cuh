// The launches that fill a band and read from it.
//
// Three kernels can fill a band, and they differ in where they keep the levels that moves reach.
// The kernel compiled for the game keeps them in registers (game_tile.cuh), the tile kernel in
// shared memory (fill_tiles.cu), and the ring kernel in global memory (fill_ring.cu). Each is
// slower than the one before, and takes more games.
//
// In two dimensions one level is too little work for a launch, so a block fills many levels of its
// tile of rows. It cannot see the new cells of the tile before, so it also computes an overlap with
// that tile. Wrong values enter the overlap by one row a level, and never reach the block's rows.
#pragma once

#include <functional>

#include "kernels/device/compiler.cuh"
#include "kernels/table/cuda/band_view.cuh"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {

struct LevelKernel {
  u32 levels;  // the most in one launch

  // Fills levels of the `words` words from LaunchLevels::first_word on.
  std::function<void(Stream&, const BandView&, const LaunchLevels&, u64 words)> fill;

  // The size of BandView::scratch that a band of so many words needs.
  std::function<u64(u64 words)> scratch_words = [](u64) { return u64{0}; };
};

// The game has to suit it. Throws KernelError if the kernel cannot be compiled or loaded.
LevelKernel game_kernel(const Geometry& geometry, TableTiling tiling);

// None if the game does not suit it.
std::optional<LevelKernel> tile_kernel(const Geometry& geometry, TableTiling tiling);

LevelKernel ring_kernel(const Geometry& geometry, TableTiling tiling);

PlayableCells playable_cells(const Geometry& geometry);

void read_cells(Stream& stream, const BandView& band, DeviceSpan<const LevelCell> cells,
                DeviceSpan<u32> values);

// A CellBlock on the device.
struct BlockView {
  u64 first_row;
  u32 digits;
  u64 plane_words;  // 32-bit words in each plane
  DeviceSpan<u32> words;
};

// ORs levels that are still in the ring into their rows.
void unskew_levels(Stream& stream, const BandView& band, LevelRange levels, BlockView block);

}  // namespace nimbit::cuda
