// The launches that fill a band and read from it.
//
// Two kernels can fill a band. The kernel compiled for the game keeps the levels that moves reach
// in registers (game_tile.cuh). The general kernel is slower, and takes any game (fill_tiles.cu).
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

  // The size of BandView::scratch that a band of `words` words needs.
  std::function<u64(u64 words)> scratch_words = [](u64) { return u64{0}; };
};

// The game has to suit it. Throws KernelError if the kernel cannot be compiled or loaded.
LevelKernel game_kernel(const Geometry& geometry, TableTiling tiling);

LevelKernel general_kernel(const Geometry& geometry, TableTiling tiling);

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
