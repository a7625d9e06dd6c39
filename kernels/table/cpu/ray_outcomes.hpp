// Outcomes of games with rays, a row at a time. A cell is N if some move along a ray reaches a
// P-position, so each line (see ray_lines.hpp) needs only one bit, which says whether it has met
// one. A row's bits are copied from the row one step back, shifted, so 64 cells take one operation.
#pragma once

#include <vector>

#include "kernels/table/engine.hpp"

namespace nimbit::cpu {

class RayOutcomes {
 public:
  static double bytes(const Geometry& geometry);  // an estimate of the memory needed

  explicit RayOutcomes(const Geometry& geometry);

  CellBlock next(u64 count);  // fills and returns the next `count` cells

  // Only the lines, and only between two rows. It is valid until the next cell is filled.
  [[nodiscard]] Halo halo() const;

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
  std::vector<Rows> offering_;  // per ray: the cells whose line has met a P-position
  std::vector<u64> open_;
  std::vector<u64> near_;                   // the listed moves within a row
  std::vector<std::vector<bool>> started_;  // per ray within a row: the lines already struck
  u64 row_;                                 // the next to fill
  Point start_;
  u64 cell_;
};

}  // namespace nimbit::cpu
