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

struct SievePlan {
  u64 modulus = 1;

  // If set, each P-position found becomes a move, and the game's own moves only say which positions
  // are terminal. This gives the limit of the misere star operator.
  bool reflexive = false;

  u32 digits = 4;  // a guess at the largest Grundy value's digits, for the estimate of memory
};

struct SieveLayout {
  // A segment is a run of tiles struck together. Each tier's segments are kGrowth times as long.
  static constexpr u64 kGrowth = 8;

  SieveLayout(const Geometry& geometry, SievePlan plan);

  std::vector<u64> padded;
  u64 modulus;
  u64 tiles;               // in each class
  std::vector<u64> spans;  // the tiles in a segment of each tier; spans[0] is 1

  // The moves of higher tiers are so sparse that they are kept only as lists, and have no bitmap.
  std::size_t dense_tiers;
  u64 move_words;  // in the bitmap of one class of moves

  [[nodiscard]] u64 class_words() const { return tiles * kTileWords; }
  [[nodiscard]] u64 segment_words() const { return spans.back() * kTileWords; }
  [[nodiscard]] u64 tile_of(u64 place) const { return place / (modulus * kTileBits); }

  // A bitmap's first word in the pool, which has the P-positions of each class and then its moves.
  // Zeros between the bitmaps absorb reads past their ends.
  [[nodiscard]] u64 bitmap_start(u64 bitmap) const {
    return (bitmap + 1) * (segment_words() + 8) + lesser(bitmap, modulus) * class_words() +
           minus_or_zero(bitmap, modulus) * move_words;
  }

  // Sets the places [first, end) in bitmaps that are `pitch` words apart.
  void set_places(u64* bitmaps, u64 pitch, u64 first, u64 end) const;
};

// For each row, the first column at which a position has a move.
std::vector<u64> first_playable_columns(const Geometry& geometry);

}  // namespace nimbit::cpu
