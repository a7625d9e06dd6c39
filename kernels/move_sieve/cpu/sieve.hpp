// Tables of games with many moves. A position is P unless it is a P-position plus a move, so
// instead of trying every move from every position, the sieve strikes those sums out of a bitmap, a
// segment at a time, and picks the segment's P-positions from what is left. Grundy values take a
// pass (a plane) each: the cells of value g are the P-positions among those with no smaller value.
#pragma once

#include <atomic>
#include <functional>

#include "kernels/move_sieve/cpu/layout.hpp"
#include "kernels/table/cell_block.hpp"

namespace nimbit::cpu {

struct SievePlan {
  u64 modulus = 1;

  // If set, each P-position found becomes a move, and the game's own moves only say which positions
  // are terminal. This gives the limit of the misere star operator.
  bool reflexive = false;
};

// What the planes of one table share.
class Sieve {
 public:
  // An upper estimate of the memory needed with one PlaneSieve.
  static double bytes(const Geometry& geometry, bool reflexive = false);

  // Sieves the start of the table with several moduli, and returns the one that takes least work.
  static u32 best_modulus(const Geometry& geometry);

  Sieve(const Geometry& geometry, SievePlan plan);  // `geometry` must have move_cells

  // Fills the whole table, plane after plane. `engine` may be null. `count_cells` is told from time
  // to time how many more cells are done.
  CellBlock run(SieveEngine* engine, const std::function<void(u64)>& count_cells);

  // Instead of run(), up to this many threads may run a PlaneSieve each; then call take_cells().
  [[nodiscard]] u64 most_planes_at_once() const;
  CellBlock take_cells() { return std::move(cells_); }

 private:
  friend class PlaneSieve;

  void open_cells(u64* bitmaps, bool playable_only) const;

  const Geometry& geometry_;
  SievePlan plan_;
  SieveLayout layout_;
  std::vector<std::vector<u64>> moves_;  // the moves of each class, as bit indices
  ZeroedArray<u64> unvalued_;
  std::atomic<u64> first_tile_ = 0;  // every cell of an earlier tile has its value
  CellBlock cells_;
  u64 work_ = 0;  // tiles times offsets struck by run(), apart from its SieveEngine
};

}  // namespace nimbit::cpu
