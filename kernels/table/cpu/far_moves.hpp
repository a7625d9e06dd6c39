// The long moves of a table of Grundy values that is filled row by row. A bitmap for each value
// would take as many bits for a cell as there are values. So the cells that these moves reach are
// kept as binary digits, and are decoded again for each move, a chunk of cells at a time.
#pragma once

#include <vector>

#include "kernels/table/engine.hpp"

namespace nimbit::cpu {

class FarMoves {
 public:
  // A far move leads back at least this many cells, and so out of any chunk.
  static constexpr u64 kChunkCells = 4096;
  static constexpr u64 kChunkWords = kChunkCells / 64;

  struct Move {
    u64 distance;  // in cells
    u64 columns;
  };

  static double bytes(const Geometry& geometry);

  explicit FarMoves(const Geometry& geometry);

  // Keeps the cells [first, end) of the block, which follow the cells kept so far. No cell so far
  // has a value of `values` or more.
  void keep(const CellBlock& block, u64 first, u64 end, u32 values);

  // Finds the options by `moves` of the chunk that begins at `cell`, which lies in `column`.
  void decode(std::span<const Move> moves, u64 cell, u64 column);

  // Which of the 64 cells from `cell` on have such an option of this value.
  [[nodiscard]] u64 offering(u32 value, u64 cell) const {
    return value < values_ ? bits_at(&offered_[value * kChunkWords], cell - chunk_) : 0;
  }

  [[nodiscard]] LazyCells cells(u64 first, u64 end) const;  // they have to be within reach

 private:
  u32 digits_per_cell_;
  u64 ring_words_;

  // A ring buffer for each digit in use. Its first chunk is repeated after its end.
  std::vector<ZeroedArray<u64>> rings_;
  u32 values_ = 0;
  u64 chunk_ = 0;
  std::vector<u64> offered_;  // a chunk for each value
  std::vector<u64> scratch_;
};

}  // namespace nimbit::cpu
