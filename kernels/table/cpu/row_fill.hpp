// Fills a table in C order, up to 64 cells at a time. It serves where levels are too thin
// for a wavefront: one heap, narrow boxes, and moves so long that a band could not hold them.
#pragma once

#include <vector>

#include "kernels/table/engine.hpp"

namespace nimbit::cpu {

class RowFill {
 public:
  // Estimates, as in WavefrontPlan.
  static double bytes(const Geometry& geometry);
  static double cycles(const Geometry& geometry);

  explicit RowFill(const Geometry& geometry);

  // The next `count` cells.
  CellBlock next(u64 count);

  // The cells so far that later ones need.
  [[nodiscard]] CellBlock recent() const;

 private:
  struct Source {
    u64 distance;  // in cells
    u64 columns;
    std::vector<u64> fits{};  // in a thin box: the cells of a slice, and 64 more, that have it
  };

  void begin_row();
  void describe_slice();
  template <bool kThin>
  void fill_word(u64 length, CellBlock& block);
  [[nodiscard]] u64 playable(u64 length) const;

  const Geometry& geometry_;

  // Where rows are shorter than a word, a word runs on through them. Then a whole slice of the
  // first axis counts as one row, and tables say what each of its cells can do.
  bool thin_;
  u64 row_cells_;
  std::vector<u64> near_in_slice_;

  u64 ring_words_;                       // a power of two
  std::vector<ZeroedArray<u64>> rings_;  // the latest cells of each value seen so far
  u64 near_ = 0;                         // bit k: a move takes k < 64 from the last heap alone
  std::vector<Source> sources_;          // the moves that this row has
  u64 first_move_ = 0;                   // the column of its first position with a move
  u64 all_moves_ = 0;                    // and of the first with all of them
  Point row_{};
  u64 column_ = 0;
  u64 cell_ = 0;
};

}  // namespace nimbit::cpu
