// The Grundy values of a game with many moves, a plane at a time. Several threads may each fill a
// plane, just behind the one before. A cell is kept as its value plus 1, and as 0 while it has no
// value yet. The bitmap of a binary digit is made when a value first needs it.
#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "kernels/move_sieve/cpu/plane_sieve.hpp"

namespace nimbit::cpu {

// How a plane keeps in step with others, and reports its progress.
struct PlanePace {
  std::function<void(u64)> await = [](u64) {};        // waits until the plane before has n tiles
  std::function<void(u64)> publish = [](u64) {};      // announces that this plane has n tiles
  std::function<void(u64)> count_cells = [](u64) {};  // reports that n more cells are done
};

class GrundySieve {
 public:
  GrundySieve(const Geometry& geometry, SievePlan plan);

  [[nodiscard]] const Sieve& table() const { return table_; }
  [[nodiscard]] u64 most_planes_at_once() const;

  // Returns how many cells have the value. That goes to finish_plane(), in the order of the values.
  u64 fill_plane(PlaneSieve& plane, u32 value, const PlanePace& pace);
  void finish_plane(u64 cells);

  [[nodiscard]] u32 values() const { return values_; }  // the planes that are finished
  [[nodiscard]] u64 cells_done() const { return cells_done_; }
  [[nodiscard]] bool is_complete() const { return cells_done_ == table_.geometry.cells(); }

  [[nodiscard]] CellBlock cells(u64 first, u64 end) const;  // of a complete table

  // The bitmaps of the digits that `values` finished planes need, for a checkpoint. To resume a
  // new sieve, fill them in and call assume().
  std::vector<std::span<u64>> digits_for(u32 values);
  void assume(u32 values);

 private:
  [[nodiscard]] u64 first_unvalued(u64 first_tile, u64 end_tile) const;
  void open_segment(PlaneSieve& plane, u32 value, u64 first_tile, u64 end_tile) const;
  void set_cells(std::span<const u64> cells, u32 value);

  Sieve table_;
  ZeroedArray<u64> unvalued_;        // a bitmap for each class
  std::atomic<u64> first_tile_ = 0;  // every cell of an earlier tile has its value
  std::array<std::optional<CellBlock>, 32> digits_;
  u32 values_ = 0;
  u64 cells_done_ = 0;
};

}  // namespace nimbit::cpu
