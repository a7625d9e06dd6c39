// Tables of games with many moves. A position is P unless it is a P-position plus a move, so
// instead of trying every move from every position, the sieve strikes those sums out of a bitmap, a
// segment at a time, and picks the segment's P-positions from what is left. Grundy values take a
// pass (a plane) each: the cells of value g are the P-positions among the cells with no smaller
// value.
#pragma once

#include "kernels/move_sieve/cpu/layout.hpp"
#include "kernels/table/cell_block.hpp"

namespace nimbit::cpu {

// What the planes of one table share.
class Sieve {
 public:
  // Estimates of the memory needed with one PlaneSieve: in all, and for its pool of bitmaps alone.
  static double bytes(const Geometry& geometry, SievePlan plan = {});
  static double pool_bytes(const Geometry& geometry, SievePlan plan);

  // Sieves the start of the table with several moduli, and plans for the one that takes least work.
  static SievePlan best_plan(const Geometry& geometry);

  // Fills a table in one go. `engine` may be null. `work` gets the tiles times offsets that were
  // struck without it.
  static CellBlock fill(const Geometry& geometry, SievePlan plan, SieveEngine* engine, u64& work);

  Sieve(const Geometry& game, SievePlan chosen);

  // Sets the bits of the cells from `first_cell` on that may have value 0, in the tiles
  // [first_tile, end_tile). The bitmaps begin with the first of these, and are `pitch` words apart.
  void open_cells(u64* bitmaps, u64 pitch, u64 first_tile, u64 end_tile, u64 first_cell,
                  bool playable_only) const;

  const Geometry& geometry;
  SievePlan plan;
  SieveLayout layout;
  std::vector<std::vector<u64>> moves;  // the moves of each class, as bit indices

 private:
  std::vector<u64> first_playable_;  // of each row, in misere play
};

}  // namespace nimbit::cpu
