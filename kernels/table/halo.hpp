// What a fill has to know of the cells before some cell, in order to go on from there. Checkpoints
// store it, in a form that is the same for every back end.
#pragma once

#include "kernels/base/lazy.hpp"
#include "kernels/table/cell_block.hpp"

namespace nimbit {

// Consecutive cells, which may be too many for a second copy in memory.
class LazyCells {
 public:
  // ORs one binary digit of the cells [first, end) into `bits`, which has a spare word at its end.
  using ReadDigit = std::function<void(u32 digit, u64 first, u64 end, u64* bits)>;

  LazyCells() = default;
  LazyCells(u64 first, u64 end, u32 digits, const ReadDigit& read = {});
  explicit LazyCells(CellBlock block);

  Lazy<u64> words;  // laid out as in a CellBlock

  [[nodiscard]] u64 first() const { return first_; }
  [[nodiscard]] u64 end() const { return end_; }

  // The cells that are both here and in [first, end).
  [[nodiscard]] CellBlock block(u64 first = 0, u64 end = kMaxU64) const;

  void for_each_block(const std::function<void(CellBlock)>& visit) const;

 private:
  u64 first_ = 0;
  u64 end_ = 0;
  u32 digits_ = 0;
};

struct Halo {
  LazyCells cells;    // from Geometry::first_needed() on
  Lazy<u64> lines{};  // for a game with rays: see saved_lines() in ray_lines.hpp

  // An empty halo tells nothing, so that a fill has to begin again at cell 0.
  [[nodiscard]] bool empty() const { return cells.words.size() == 0; }
};

}  // namespace nimbit
