// The launches that fill a band and read from it.
#pragma once

#include "kernels/cuda/band_view.cuh"

namespace nimbit::cuda {

// One level of any table. The ring has to start the band as zeros.
void fill_level(Stream& stream, const BandView& band, u64 level);

// Many levels in one launch, for two dimensions and short moves.
struct TilePlan {
  u32 threads = 0;  // that hold cells; 0 if the game does not suit tiles
  u32 levels = 0;   // in a launch
  u32 depth = 0;
};

TilePlan plan_tiles(const Geometry& geometry, TableTiling tiling);

// Only the levels from `keep_from` on reach the ring.
void fill_tiles(Stream& stream, const BandView& band, TilePlan plan, LevelRange levels,
                u64 keep_from);

void read_cells(Stream& stream, const BandView& band, DeviceSpan<const LevelCell> cells,
                DeviceSpan<u32> values);

// A CellBlock on the device.
struct BlockView {
  u64 first_row;
  u32 digits;
  u64 plane_words;  // of 32 bits
  DeviceSpan<u32> words;
};

// ORs levels that are still in the ring into their rows.
void unskew_levels(Stream& stream, const BandView& band, LevelRange levels, BlockView block);

}  // namespace nimbit::cuda
