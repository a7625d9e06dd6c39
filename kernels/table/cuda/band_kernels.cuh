// The launches that fill a band and read from it.
#pragma once

#include "kernels/table/cuda/band_view.cuh"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {

// Fills one level of any table. The ring must be zeroed before the band's first level.
void fill_level(Stream& stream, const BandView& band, u64 level);

inline constexpr u32 kMostTileMoves = 64;

struct TileMove {
  // Byte distances in shared memory from a level to the level of this move's options, backwards and
  // forwards round the ring. For a long move, `back` counts levels instead.
  u32 back;
  u32 forward;

  u32 rows;
};

// The plan for filling many levels of a 2D table in one launch. A short move finds its options in
// shared memory. A long one reaches back before the launch, and finds them in the band's ring.
struct TilePlan {
  u32 threads = 0;        // a block's working threads; 0 if the game does not suit tiles
  u32 levels = 0;         // the levels in a launch
  u32 depth = 0;          // the levels in shared memory
  u64 corner_levels = 0;  // before this level, the first 32 rows may lack some moves
  u32 passes = 0;         // the planes that a mex has to test

  // No cell of value 0 lies before this row or this column. Both are 0 in normal play.
  i64 least_playable_row = 0;
  i64 least_playable_column = 0;

  u32 short_moves = 0;  // the number of short moves, which come first in `moves`
  u32 move_count = 0;
  TileMove moves[kMostTileMoves]{};
};

TilePlan plan_tiles(const Geometry& geometry, TableTiling tiling);

// Fills `levels` in one launch. Only those from `keep_from` on are written to the band's ring.
void fill_tiles(Stream& stream, const BandView& band, const TilePlan& plan, LevelRange levels,
                u64 keep_from);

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
