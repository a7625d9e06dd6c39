// A table of a subtraction game, seen as rows and levels.
//
// A row is a line of cells along the last axis; rows are numbered in C order. A cell's level is the
// sum of its coordinates. Every move lowers the level, so the cells of one level do not depend on
// each other, and a row has at most one cell in each.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <numeric>
#include <vector>

#include "kernels/base/play.hpp"
#include "kernels/table/levels.hpp"

namespace nimbit {

// Entries past a game's dimension are 0.
using Point = std::array<u64, kMaxDimensions>;

// The moves offset + k * step, for k >= 1.
struct Ray {
  Point offset;
  Point step;

  bool operator==(const Ray&) const = default;
};

inline constexpr std::size_t kMostRays = 16;

// Positions in a box, each as the number of its cell, ascending.
using CellList = std::shared_ptr<const std::vector<u64>>;

// The moves come in one of three forms, which decides the method: `moves` alone (listed moves),
// `moves` with `rays`, or `move_cells` for the sieve.
struct TableJob {
  std::vector<u64> sizes;
  std::vector<Point> moves;  // distinct and nonzero
  Play play{};
  std::vector<Ray> rays{};  // each has a move that fits the box
  CellList move_cells{};

  // Set if a family became rays, or if rays were listed for the sieve. Such a job has a state of
  // its own in a checkpoint, since earlier releases stored it in its other form.
  bool is_recast = false;
};

u64 members_in(const Ray& ray, const std::vector<u64>& sizes);  // its offset has to fit the box
bool fits_box(const Point& position, const std::vector<u64>& sizes);
u64 cell_of(const Point& position, const std::vector<u64>& sizes);
Point position_of(u64 cell, const std::vector<u64>& sizes);

inline u64 level_of(const Point& point) {
  return std::accumulate(point.begin(), point.end(), u64{0});
}

struct Halo;

struct Geometry : Play {
  struct Move {
    Point delta;
    u64 rows;     // how many rows back it leads
    u64 columns;  // how far along the row
    u64 levels;
  };

  struct RayMoves {
    Move offset;
    Move step;
  };

  // Leaves out axes of size 1 and moves that do not fit the box. Cells keep their C order.
  explicit Geometry(const TableJob& job);

  std::vector<u64> sizes;
  std::vector<Move> moves;  // ascending by their levels
  std::vector<RayMoves> rays;
  CellList move_cells;
  u64 rows = 1;
  u64 columns = 1;
  u64 options = 0;     // the most options of a cell; past 2^20, overlapping rays count twice
  u64 halo_rows = 0;   // the most rows that a move or a ray's offset reaches back, rays apart
  u64 halo_cells = 0;  // as halo_rows, but in cells
  u64 depth = 1;       // levels that have to be kept: the current one, and all that a move reaches

  // The range of cells to fill: the whole table, unless it is being resumed. A game with rays
  // is resumed at the start of a row.
  u64 first_cell = 0;
  u64 end_cell = 0;
  const Halo* before = nullptr;  // of first_cell

  [[nodiscard]] u64 first_row() const { return first_cell / columns; }

  // Apart from moves on rays, no move leads from `cell` or a later one to a cell before this one.
  [[nodiscard]] u64 first_needed(u64 cell) const;

  // The first cell from `cell` on at which a band of any back end can begin.
  [[nodiscard]] u64 next_band_start(u64 cell) const;

  [[nodiscard]] LevelRange halo_levels(u64 end_row) const {
    return halo_rows == 0 ? LevelRange{} : levels_of(minus_or_zero(end_row, halo_rows), end_row);
  }

  [[nodiscard]] u64 cells() const { return rows * columns; }
  [[nodiscard]] bool has_many_moves() const { return move_cells || !rays.empty(); }
  [[nodiscard]] std::size_t row_axes() const { return sizes.size() - 1; }

  // A bound on the value of a cell. A misere terminal position has value 1 with no options at all.
  [[nodiscard]] u64 largest_value() const { return grundy ? greater<u64>(options, 1) : 1; }

  // Kernels keep one bit plane for each Grundy value, or only that of 0 for outcomes.
  [[nodiscard]] u32 planes() const { return grundy ? static_cast<u32>(largest_value()) + 1 : 1; }

  // The planes in which a mex has to look for options. What is left has the largest value.
  [[nodiscard]] u32 tested_planes() const { return static_cast<u32>(largest_value()); }

  // Results (CellBlock) keep one bit plane for each binary digit.
  [[nodiscard]] u32 digits() const { return highest_bit(largest_value()) + 1; }

  // The position of a row's first cell, and the step to the next row's.
  [[nodiscard]] Point row_start(u64 row) const { return position_of(row * columns, sizes); }
  void next_row(Point& start) const;

  [[nodiscard]] u64 level_of_row(u64 row) const { return level_of(row_start(row)); }

  // The levels in which the rows [first_row, end_row) have cells.
  [[nodiscard]] LevelRange levels_of(u64 first_row, u64 end_row) const;

  // An upper bound on the levels that this many consecutive rows span, wherever they start.
  [[nodiscard]] u64 most_levels(u64 row_count) const;

  // Whether a move stays inside the box along all but the last axis.
  [[nodiscard]] bool serves_row(const Move& move, const Point& start) const {
    bool fits = true;
    for (std::size_t axis = 0; axis < row_axes(); ++axis) fits &= move.delta[axis] <= start[axis];
    return fits;
  }

  // The first column at which a row's positions have a move, whether listed or on a ray.
  [[nodiscard]] u64 first_playable(const Point& start) const;
};

}  // namespace nimbit
