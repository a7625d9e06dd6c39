// Which rows of a band have a cell in the current level, and which moves each row has, as bits in
// the layout of strips.hpp.
#pragma once

#include <vector>

#include "kernels/cpu/strips.hpp"

namespace nimbit::cpu {

class RowSchedule {
 public:
  RowSchedule(const Geometry& geometry, const Band& band, std::size_t width);

  // Brings the masks to `level`, and returns the next level at which they change.
  u64 move_to(u64 level);

  [[nodiscard]] const u8* alive() const { return masks_.data(); }
  [[nodiscard]] u64 alive_count() const { return started_ - ended_; }
  [[nodiscard]] const u8* playable() const { return mask(misere_ ? 1 : 0); }
  [[nodiscard]] const u8* serves(std::size_t move) const {
    return mask_of_move_.empty() ? nullptr : mask(mask_of_move_[move]);
  }

  // For each row of the band, the level of its first cell.
  [[nodiscard]] const std::vector<u64>& first_levels() const { return first_levels_; }

 private:
  struct Event {
    u64 level;
    u32 byte;
    u8 bit;
  };

  [[nodiscard]] u8* mask(std::size_t index) const { return masks_.data() + index * width_; }
  static void sort_by_level(std::vector<Event>& events);

  std::size_t width_;
  u64 columns_;
  bool misere_;
  std::vector<std::size_t> mask_of_move_;
  std::vector<const Geometry::Move*> move_of_mask_;
  ZeroedArray<u8> masks_;
  std::vector<u64> first_levels_;
  std::vector<Event> starts_;       // each row ends `columns_` levels after its start
  std::vector<Event> first_moves_;  // in misere play: where a row's terminal positions end
  std::size_t started_ = 0;
  std::size_t ended_ = 0;
  std::size_t moving_ = 0;
};

}  // namespace nimbit::cpu
