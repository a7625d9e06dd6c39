// Fills a table in C order on one thread, where levels are too thin for a wavefront: one heap,
// narrow boxes, and moves too long for a band. Each value keeps a ring buffer of recent cells as
// bits, so a move is applied to 64 cells at once. Only moves within a word go cell by cell. In a
// large table of Grundy values, the long moves are left to FarMoves, which needs less memory.
#pragma once

#include <vector>

#include "kernels/table/cpu/far_moves.hpp"

namespace nimbit::cpu {

class RowFill {
 public:
  // Estimates, as in WavefrontPlan.
  static double bytes(const Geometry& geometry);
  static double cycles(const Geometry& geometry);

  explicit RowFill(const Geometry& geometry);

  CellBlock next(u64 count);  // fills and returns the next `count` cells

  [[nodiscard]] Halo halo() const;  // of the next cell; it is valid until that is filled

 private:
  struct Source {
    u64 distance;  // in cells
    u64 columns;
    std::vector<u64> fits{};  // if thin_: the cells of a slice (and 64 more) with this move
  };

  void assume(const CellBlock& block);
  void fill_chunk(u64 end, CellBlock& block);
  void begin_row();
  void describe_slice();
  template <bool kThin>
  void fill_word(u64 length, CellBlock& block);
  void fill_outcome_words(u64 count, CellBlock& block);
  [[nodiscard]] u64 playable(u64 length) const;

  const Geometry& geometry_;

  // True if rows are shorter than a word, so that a word spans several. Then the cells with one
  // first coordinate (a slice) count as one row, and tables say which moves each of them has.
  bool thin_;
  u64 row_cells_;
  std::vector<u64> near_in_slice_;

  u64 ring_words_;                       // a power of two
  std::vector<ZeroedArray<u64>> rings_;  // the latest cells of each value seen so far
  u64 near_ = 0;                         // bit k: some move takes k from the last heap only
  std::vector<Source> sources_;          // the moves that this row has
  std::optional<FarMoves> far_;
  std::vector<FarMoves::Move> far_sources_;  // the row's moves that are left to far_
  u64 first_move_ = 0;                       // the column of its first position with a move
  u64 all_moves_ = 0;                        // the column of its first position with every move
  Point row_{};
  u64 column_ = 0;
  u64 cell_ = 0;
};

}  // namespace nimbit::cpu
