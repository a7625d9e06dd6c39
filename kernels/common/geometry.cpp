#include "kernels/common/geometry.hpp"

#include <algorithm>

namespace nimbit {

Geometry::Geometry(const TableJob& job) : grundy(job.grundy), misere(job.misere) {
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < job.sizes.size(); ++axis) {
    if (job.sizes[axis] > 1) axes.push_back(axis);
  }
  if (axes.empty()) axes.push_back(0);
  for (const std::size_t axis : axes) sizes.push_back(job.sizes[axis]);
  columns = sizes.back();
  for (std::size_t axis = 0; axis < row_axes(); ++axis) rows *= sizes[axis];

  for (const Point& given : job.moves) {
    if (!std::equal(job.sizes.begin(), job.sizes.end(), given.begin(), std::greater{})) continue;
    Move move{{}, 0, given[axes.back()], level_of(given)};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) move.delta[axis] = given[axes[axis]];
    for (std::size_t axis = 0; axis < row_axes(); ++axis) {
      move.rows = move.rows * sizes[axis] + move.delta[axis];
    }
    halo_rows = std::max(halo_rows, move.rows);
    depth = std::max(depth, move.levels + 1);
    moves.push_back(move);
  }
}

Point Geometry::row_start(u64 row) const {
  Point start{};
  for (std::size_t axis = row_axes(); axis-- > 0;) {
    start[axis] = row % sizes[axis];
    row /= sizes[axis];
  }
  return start;
}

void Geometry::next_row(Point& start) const {
  for (std::size_t axis = row_axes(); axis-- > 0;) {
    if (++start[axis] < sizes[axis]) return;
    start[axis] = 0;
  }
}

u64 Geometry::level_of_row(u64 row) const { return level_of(row_start(row)); }

LevelRange Geometry::levels_of(u64 first_row, u64 end_row) const {
  // The extremes lie at the ends of the range, or next to the place nearest an end where some axis
  // turns over.
  LevelRange range{kMaxU64, 0};
  u64 period = 1;
  for (std::size_t axis = sizes.size(); axis-- > 0;) {
    if (const u64 low = round_up(first_row, period); low < end_row) {
      range.first = std::min(range.first, level_of_row(low));
    }
    if (const u64 high = end_row / period * period; high > first_row) {
      range.end = std::max(range.end, level_of_row(high - 1) + columns);
    }
    if (axis > 0) period *= sizes[axis - 1];
  }
  return range;
}

u64 Geometry::most_levels(u64 row_count) const {
  if (row_axes() == 0) return columns;
  const u64 rows_in_slice = rows / sizes[0];
  return std::min(row_count / rows_in_slice + 2, sizes[0]) + levels_of(0, rows_in_slice).end;
}

}  // namespace nimbit
