// Tables of games with many moves. A position is P unless it is the sum of a P-position and a move,
// so each segment has those sums struck out before its own P-positions are picked. The cells of
// Grundy value g are the P-positions among those that have no smaller value.
#pragma once

#include <atomic>
#include <functional>

#include "kernels/move_sieve/cpu/layout.hpp"
#include "kernels/table/cell_block.hpp"

namespace nimbit::cpu {

struct SievePlan {
  u64 modulus = 1;

  // The P-positions serve as the moves, and the game's own only say which positions are terminal.
  // This gives the limit of the misere star operator.
  bool reflexive = false;
};

// What the planes of one table share.
class Sieve {
 public:
  // An upper estimate, with one PlaneSieve.
  static double bytes(const Geometry& geometry, bool reflexive = false);

  // Tries the start of the table with several, and gives the one that needs the least work.
  static u32 best_modulus(const Geometry& geometry);

  // The geometry has move_cells.
  Sieve(const Geometry& geometry, SievePlan plan);

  // The whole table, plane after plane. `engine` may be null. `count_cells` is told from time to
  // time how many more cells are done.
  CellBlock run(SieveEngine* engine, const std::function<void(u64)>& count_cells);

  // Instead, threads may run a PlaneSieve each, up to this many, and then take the cells.
  [[nodiscard]] u64 most_planes_at_once() const;
  CellBlock take_cells() { return std::move(cells_); }

 private:
  friend class PlaneSieve;

  void open_cells(u64* bitmaps, bool playable_only) const;

  const Geometry& geometry_;
  SievePlan plan_;
  SieveLayout layout_;
  std::vector<std::vector<u64>> moves_;  // for each class, as bits of its bitmap
  ZeroedArray<u64> unvalued_;
  std::atomic<u64> first_tile_ = 0;  // those before it have all their values
  CellBlock cells_;
  u64 work_ = 0;  // of run(), without its sieve engine's
};

}  // namespace nimbit::cpu
