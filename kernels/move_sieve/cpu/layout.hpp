// Where the sieve keeps a position.
//
// Every axis but the first is padded by the longest move along it, so that adding a move is adding
// a number, the move's place. Place x is bit x / modulus in the bitmap of the class x % modulus.
#pragma once

#include <functional>

#include "kernels/move_sieve/engine.hpp"
#include "kernels/table/geometry.hpp"

namespace nimbit::cpu {

// Turns the number of a cell in one box into that of the same position in another. It divides only
// when it enters another row.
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
  // Each tier's segments are this many of those below.
  static constexpr u64 kGrowth = 8;

  SieveLayout(std::vector<u64> padded_sizes, u64 classes);

  std::vector<u64> padded;
  u64 modulus;
  u64 tiles;               // in each class
  std::vector<u64> spans;  // the tiles in a segment of each tier, from 1

  [[nodiscard]] u64 class_words() const { return tiles * kTileWords; }

  // The pool holds bitmaps one after another. Zeros around each take the reads that stray.
  [[nodiscard]] u64 bitmap_start(u64 bitmap) const {
    return (bitmap + 1) * (spans.back() * kTileWords + 8) + bitmap * class_words();
  }

  // Sets the places [first, end) in bitmaps of class_words() each.
  void set_places(u64* bitmaps, u64 first, u64 end) const;
};

// Calls visit(row, column) with the column from which each row's positions have a move.
void for_each_first_playable(const Geometry& geometry, const std::function<void(u64, u64)>& visit);

}  // namespace nimbit::cpu
