// How the sieve numbers positions. Every axis but the first is padded by the longest move along it,
// so that a move never wraps, and adding it is adding a number. A cell's number in the padded box
// is its place. Place x is bit x / modulus in the bitmap of the residue class x % modulus.
#pragma once

#include <functional>

#include "kernels/move_sieve/engine.hpp"
#include "kernels/table/geometry.hpp"

namespace nimbit::cpu {

// Maps a position's cell number in one box to that in another. It divides only on a change of row.
class Renumbering {
 public:
  Renumbering(const std::vector<u64>& from, const std::vector<u64>& to) : from_(from), to_(to) {}

  u64 operator()(u64 cell) {
    if (cell - from_row_ >= from_.back()) {
      from_row_ = cell - cell % from_.back();
      to_row_ = cell_of(position_of(from_row_, from_), to_);
    }
    return to_row_ + (cell - from_row_);
  }

 private:
  const std::vector<u64>& from_;
  const std::vector<u64>& to_;
  u64 from_row_ = 0;
  u64 to_row_ = 0;
};

// With `any_move`, there is room for every move that fits the box.
std::vector<u64> padded_sizes(const Geometry& geometry, bool any_move);

struct SieveLayout {
  // A segment is a run of tiles struck together. Those of each tier are kGrowth times as long.
  static constexpr u64 kGrowth = 8;

  SieveLayout(std::vector<u64> padded_sizes, u64 classes);

  std::vector<u64> padded;
  u64 modulus;
  u64 tiles;               // in each class
  std::vector<u64> spans;  // the tiles in a segment of each tier; spans[0] is 1

  [[nodiscard]] u64 class_words() const { return tiles * kTileWords; }

  // A bitmap's first word in the pool. Zeros between the bitmaps absorb reads past their ends.
  [[nodiscard]] u64 bitmap_start(u64 bitmap) const {
    return (bitmap + 1) * (spans.back() * kTileWords + 8) + bitmap * class_words();
  }

  // Sets the places [first, end) in bitmaps of class_words() each.
  void set_places(u64* bitmaps, u64 first, u64 end) const;
};

// Calls visit(row, column) for each row, with the first column at which a position has a move.
void for_each_first_playable(const Geometry& geometry, const std::function<void(u64, u64)>& visit);

}  // namespace nimbit::cpu
