// Masks (see band_layout.hpp) of a band's rows: which have a cell in this level, and which have
// each move.
#pragma once

#include <vector>

#include "kernels/table/cpu/band_layout.hpp"

namespace nimbit::cpu {

class RowSchedule {
 public:
  RowSchedule(const Geometry& geometry, const Band& band, std::size_t width);

  // The level at which the masks have to change next.
  [[nodiscard]] u64 next_change() const { return next_change_; }
  void change();

  [[nodiscard]] const u8* alive() const { return masks_.data(); }
  [[nodiscard]] u64 alive_count() const { return alive_count_; }
  [[nodiscard]] const u8* playable() const { return mask(misere_ ? 1 : 0); }
  [[nodiscard]] const u8* serves(std::size_t move) const {
    return mask_of_move_.empty() ? nullptr : mask(mask_of_move_[move]);
  }

 private:
  static constexpr std::size_t kFirstMoveMask = 2;

  // Consecutive rows along the second-last axis. Their mask bits flip in turn, one in each level.
  struct Run {
    u64 level;  // the level at which the first row flips
    u64 rows;   // the rows still to flip
    u32 byte;
    u8 bit;
  };

  struct Runs {
    std::vector<Run> waiting;  // the latest first
    std::vector<Run> active;

    // Calls flip(byte, bit) for each row that changes in this level, and returns how many do.
    template <class Flip>
    u64 step(u64 level, std::size_t width, Flip flip);
    [[nodiscard]] u64 next_change(u64 level) const {
      if (!active.empty()) return level + 1;
      return waiting.empty() ? kMaxU64 : waiting.back().level;
    }
  };

  [[nodiscard]] u8* mask(std::size_t index) const { return masks_.data() + index * width_; }
  [[nodiscard]] Run run_at(u64 level, u64 row, u64 rows) const {
    return {level, rows, static_cast<u32>(row % width_), static_cast<u8>(1U << row / width_)};
  }
  void set_rows(u8* mask, u64 first, u64 end) const;
  void add_line(const Geometry& geometry, Point start, u64 row, u64 rows);

  std::size_t width_;
  bool misere_;
  std::vector<std::size_t> mask_of_move_;
  std::vector<const Geometry::Move*> move_of_mask_;
  ZeroedArray<u8> masks_;
  Runs starts_;
  Runs first_moves_;  // in misere play: where a row's terminal positions end
  Runs ends_;
  u64 alive_count_ = 0;
  u64 next_change_ = 0;
};

}  // namespace nimbit::cpu
