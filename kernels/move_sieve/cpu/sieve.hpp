// Tables of games with many moves. A position is P unless it is a P-position plus a move, so
// instead of trying every move from every position, the sieve strikes those sums out of a bitmap, a
// segment at a time, and picks the segment's P-positions from what is left. Grundy values take a
// pass (a plane) each: the cells of value g are the P-positions among those with no smaller value.
//
// How the sieve numbers positions. Every axis but the first is padded by the longest move along it,
// so that a move never wraps, and adding it is adding a number. A cell's number in the padded box
// is its place. Place x is bit x / modulus in the bitmap of the residue class x % modulus.
#pragma once

#include <atomic>
#include <functional>

#include "kernels/move_sieve/engine.hpp"
#include "kernels/table/cell_block.hpp"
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

struct SievePlan {
  u64 modulus = 1;

  // If set, each P-position found becomes a move, and the game's own moves only say which positions
  // are terminal. This gives the limit of the misere star operator.
  bool reflexive = false;
};

// What the planes of one table share.
class Sieve {
 public:
  // An upper estimate of the memory needed with one PlaneSieve.
  static double bytes(const Geometry& geometry, bool reflexive = false);

  // Sieves the start of the table with several moduli, and returns the one that takes least work.
  static u32 best_modulus(const Geometry& geometry);

  Sieve(const Geometry& geometry, SievePlan plan);  // `geometry` must have move_cells

  // Fills the whole table, plane after plane. `engine` may be null. `count_cells` is told from time
  // to time how many more cells are done.
  CellBlock run(SieveEngine* engine, const std::function<void(u64)>& count_cells);

  // Instead of run(), up to this many threads may run a PlaneSieve each; then call take_cells().
  [[nodiscard]] u64 most_planes_at_once() const;
  CellBlock take_cells() { return std::move(cells_); }

 private:
  friend class PlaneSieve;

  void open_cells(u64* bitmaps, bool playable_only) const;

  const Geometry& geometry_;
  SievePlan plan_;
  SieveLayout layout_;
  std::vector<std::vector<u64>> moves_;  // the moves of each class, as bit indices
  ZeroedArray<u64> unvalued_;
  std::atomic<u64> first_tile_ = 0;  // every cell of an earlier tile has its value
  CellBlock cells_;
  u64 work_ = 0;  // tiles times offsets struck by run(), apart from its SieveEngine
};

}  // namespace nimbit::cpu
