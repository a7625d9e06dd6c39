// Turns a band's levels back into rows, by transposing bit matrices.
#pragma once

#include <vector>

#include "kernels/table/cpu/band_layout.hpp"

namespace nimbit::cpu {

class Unskewer {
 public:
  Unskewer(const Geometry& geometry, const Band& band, std::size_t width);

  // Call it for each level in order, as soon as it is filled. `planes` counts the planes in use.
  void add(const BandLayout& layout, std::size_t slot, u32 planes);

  CellBlock finish();

 private:
  // 64 levels make a word for each row. Words are written out in runs of a few cache lines.
  static constexpr std::size_t kRunWords = 32;

  // Padded away from a power of two, or one row's half words would all fall in one cache set.
  [[nodiscard]] std::size_t half_pitch() const { return 8 * width_ + 16; }

  void transpose_word();
  void deposit_run();

  std::vector<u64> first_levels_;  // the level of each row's first cell
  u64 columns_;
  std::size_t width_;
  CellBlock cells_;
  ZeroedArray<u8> levels_;   // [digit][64 levels][width]
  ZeroedArray<u32> halves_;  // [digit][kRunWords][low half, high half][row]
  u64 run_level_;            // where the run begins
  std::size_t words_ = 0;
  std::size_t pending_levels_ = 0;
};

}  // namespace nimbit::cpu
