#include "kernels/table/geometry.hpp"

#include <algorithm>

namespace nimbit {

namespace {

// Counts the distinct moves of a job with rays. For outcomes, or past kMostCounted, it gives an
// upper bound. A count past kMostCounted still means more than 2^16 distinct moves.
u64 count_options(const TableJob& job) {
  constexpr u64 kMostCounted = kMostRays << 16;
  std::vector<u64> cells;
  for (const Point& move : job.moves) {
    if (fits_box(move, job.sizes)) cells.push_back(cell_of(move, job.sizes));
  }
  u128 on_rays = 0;
  for (const Ray& ray : job.rays) on_rays += members_in(ray, job.sizes);
  if (!job.play.grundy || on_rays > kMostCounted)
    return low_word(std::min<u128>(on_rays + cells.size(), u64{1} << 62));
  for (const Ray& ray : job.rays) {
    const u64 offset = cell_of(ray.offset, job.sizes);
    const u64 step = cell_of(ray.step, job.sizes);
    for (u64 k = members_in(ray, job.sizes); k > 0; --k) cells.push_back(offset + k * step);
  }
  std::ranges::sort(cells);
  return static_cast<u64>(std::unique(cells.begin(), cells.end()) - cells.begin());
}

}  // namespace

u64 members_in(const Ray& ray, const std::vector<u64>& sizes) {
  u64 members = kMaxU64;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (ray.step[axis] == 0) continue;
    members = std::min(members, (sizes[axis] - 1 - ray.offset[axis]) / ray.step[axis]);
  }
  return members;
}

bool fits_box(const Point& position, const std::vector<u64>& sizes) {
  return std::equal(sizes.begin(), sizes.end(), position.begin(), std::greater{});
}

u64 cell_of(const Point& position, const std::vector<u64>& sizes) {
  u64 cell = 0;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis)
    cell = cell * sizes[axis] + position[axis];
  return cell;
}

Point position_of(u64 cell, const std::vector<u64>& sizes) {
  Point position{};
  for (std::size_t axis = sizes.size(); axis-- > 1; cell /= sizes[axis]) {
    position[axis] = cell % sizes[axis];
  }
  position[0] = cell;
  return position;
}

Geometry::Geometry(const TableJob& job) : Play(job.play), move_cells(job.move_cells) {
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < job.sizes.size(); ++axis) {
    if (job.sizes[axis] > 1) axes.push_back(axis);
  }
  if (axes.empty()) axes.push_back(0);
  for (const std::size_t axis : axes) sizes.push_back(job.sizes[axis]);
  columns = sizes.back();
  for (std::size_t axis = 0; axis < row_axes(); ++axis) rows *= sizes[axis];

  const auto describe = [&](const Point& given) {
    Move move{{}, cell_of(given, job.sizes) / columns, given[axes.back()], level_of(given)};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) move.delta[axis] = given[axes[axis]];
    return move;
  };
  for (const Point& given : job.moves) {
    if (!fits_box(given, job.sizes)) continue;
    moves.push_back(describe(given));
    halo_rows = std::max(halo_rows, moves.back().rows);
    halo_cells = std::max(halo_cells, moves.back().rows * columns + moves.back().columns);
    depth = std::max(depth, moves.back().levels + 1);
  }
  std::ranges::stable_sort(moves, {}, &Move::levels);
  for (const Ray& ray : job.rays) {
    rays.push_back({describe(ray.offset), describe(ray.step)});
    halo_rows = std::max(halo_rows, rays.back().offset.rows);
    halo_cells = std::max(halo_cells, halo_rows * columns);
  }
  if (move_cells && !move_cells->empty()) {
    halo_cells = move_cells->back();
    halo_rows = halo_cells / columns;
  }
  options = move_cells ? move_cells->size() : moves.size();
  if (!rays.empty()) options = count_options(job);
  end_cell = cells();
}

u64 Geometry::first_needed(u64 cell) const {
  return std::max(minus_or_zero(cell, halo_cells),
                  minus_or_zero(cell / columns, halo_rows) * columns);
}

// A device band begins at a word: 32 rows, counted from where the second-last coordinate is 0.
u64 Geometry::next_band_start(u64 cell) const {
  if (row_axes() == 0) return cell;
  const u64 row = divide_up(cell, columns);
  const u64 line_rows = sizes[row_axes() - 1];
  const u64 along = row % line_rows;
  return (row - along + std::min(round_up(along, 32), line_rows)) * columns;
}

u64 Geometry::first_playable(const Point& start) const {
  u64 first = columns;
  for (const Move& move : moves) {
    if (serves_row(move, start)) first = std::min(first, move.columns);
  }
  for (const auto& [offset, step] : rays) {
    Move least = offset;
    for (std::size_t axis = 0; axis < row_axes(); ++axis) least.delta[axis] += step.delta[axis];
    if (serves_row(least, start)) first = std::min(first, offset.columns + step.columns);
  }
  return first;
}

void Geometry::next_row(Point& start) const {
  for (std::size_t axis = row_axes(); axis-- > 0;) {
    if (++start[axis] < sizes[axis]) return;
    start[axis] = 0;
  }
}

LevelRange Geometry::levels_of(u64 first_row, u64 end_row) const {
  // The lowest and highest levels occur at the ends of the range, or next to the first or last row
  // at which some coordinate wraps to 0.
  LevelRange range{.first = kMaxU64, .end = 0};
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
