// Outcomes of games with rays, a row at a time. A line needs one bit, which says that the ray
// offers it a P-position, and a row's bits are those of the row one step back, shifted.
#pragma once

#include <vector>

#include "kernels/table/engine.hpp"

namespace nimbit::cpu {

class RayOutcomes {
 public:
  // An estimate.
  static double bytes(const Geometry& geometry);

  explicit RayOutcomes(const Geometry& geometry);

  // The next `count` cells.
  CellBlock next(u64 count);

 private:
  // The latest rows of a bitmap, with a zero word before and after each.
  class Rows {
   public:
    Rows(u64 rows, u64 words) : rows_(rows), pitch_(words + 2), words_(rows * pitch_) {}
    u64* operator[](u64 row) const { return &words_[row % rows_ * pitch_ + 1]; }

   private:
    u64 rows_;
    u64 pitch_;
    ZeroedArray<u64> words_;
  };

  void fill_row();
  void strike_along(std::size_t ray, u64 column);
  void pick(u64* found);

  const Geometry& geometry_;
  u64 words_;
  Rows found_;
  std::vector<Rows> offering_;  // for each ray: the cells after which it offers a P-position
  std::vector<u64> open_;
  std::vector<u64> near_;                   // the listed moves within a row
  std::vector<std::vector<bool>> started_;  // for each ray within a row: its lines that are struck
  Point start_{};
  u64 row_ = 0;  // the next to fill
  u64 cell_ = 0;
};

}  // namespace nimbit::cpu
