// The launches that fill a band and read from it.
#pragma once

#include "kernels/table/cuda/band_view.cuh"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {

// One level of any table. The ring has to start the band as zeros.
void fill_level(Stream& stream, const BandView& band, u64 level);

inline constexpr u32 kMostTileMoves = 64;

struct TileMove {
  // From a level's words in shared memory to its options': in bytes, either way round the ring.
  // For a long move, `back` counts levels instead.
  u32 back;
  u32 forward;

  u32 rows;
};

// Many levels in one launch, for two dimensions. A short move finds its options in shared memory. A
// long one goes back further than a launch does, and so finds them in the band's ring.
struct TilePlan {
  u32 threads = 0;        // that hold cells; 0 if the game does not suit tiles
  u32 levels = 0;         // in a launch
  u32 depth = 0;          // the levels in shared memory
  u64 corner_levels = 0;  // before which some of the first 32 rows lack a move that later ones have
  u32 passes = 0;         // the planes that cells look into

  // No cell of value 0 lies before either. They are 0 in normal play.
  i64 least_playable_row = 0;
  i64 least_playable_column = 0;

  u32 short_moves = 0;  // they come first
  u32 move_count = 0;
  TileMove moves[kMostTileMoves]{};
};

TilePlan plan_tiles(const Geometry& geometry, TableTiling tiling);

// Only the levels from `keep_from` on reach the ring.
void fill_tiles(Stream& stream, const BandView& band, const TilePlan& plan, LevelRange levels,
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
