// The outcomes of a game with many moves, in C order. They are read from the sieve's own bitmaps,
// so a cell takes little more than one bit.
#pragma once

#include "kernels/move_sieve/cpu/plane_sieve.hpp"
#include "kernels/table/halo.hpp"

namespace nimbit::cpu {

class OutcomeSieve {
 public:
  // It begins at the geometry's first_cell. `engine` may be null.
  OutcomeSieve(const Geometry& geometry, SievePlan plan, SieveEngine* engine);

  // Takes a P-position before first_cell on trust. They come in order, before any call of next().
  // The constructor does this for the P-positions of Geometry::before.
  void assume(u64 cell);

  CellBlock next(u64 count);  // fills and returns the next `count` cells

  [[nodiscard]] Halo halo() const;  // of the next cell
  [[nodiscard]] u64 work() const { return plane_.work(); }

 private:
  void open_segment();
  void read(u64 first, u64 end, u64* bits) const;

  Sieve table_;
  PlaneSieve plane_;
  Renumbering to_place_;
  u64 cell_;
  u64 tile_;  // the next to sieve
  u64 open_end_;
  std::vector<u64> in_first_tile_;  // the places of the assumed P-positions there
};

}  // namespace nimbit::cpu
