#include "kernels/move_sieve/cpu/layout.hpp"

#include "kernels/table/tuning.hpp"

#include <algorithm>

namespace nimbit::cpu {
namespace {

// With `any_move`, there is room for every move that fits the box.
std::vector<u64> padded_sizes(const Geometry& geometry, bool any_move) {
  NIMBIT_ASSERT(geometry.move_cells);
  std::vector<u64> padded = geometry.sizes;
  if (geometry.row_axes() == 0) return padded;
  Point longest{};
  u64 row_start = 0;
  const auto include = [&](u64 move) {
    if (move - row_start >= geometry.columns) {
      row_start = move - move % geometry.columns;
      std::ranges::transform(longest, position_of(row_start, geometry.sizes), longest.begin(),
                             greater<u64>);
    }
    longest[geometry.row_axes()] = std::max(longest[geometry.row_axes()], move - row_start);
  };
  std::ranges::for_each(*geometry.move_cells, include);
  if (any_move) include(geometry.cells() - 1);
  for (std::size_t axis = 1; axis < padded.size(); ++axis) padded[axis] += longest[axis];
  return padded;
}

}  // namespace

SieveLayout::SieveLayout(const Geometry& geometry, SievePlan plan)
    : padded(padded_sizes(geometry, plan.reflexive)), modulus(plan.modulus), spans{1} {
  constexpr std::size_t kLeastDenseTiers = 2;
  u64 places = 1;
  for (const u64 size : padded) places *= size;
  tiles = divide_up(places, modulus * kTileBits);
  while (spans.back() * kGrowth * 8 <= tiles) spans.push_back(spans.back() * kGrowth);

  Renumbering to_place(geometry.sizes, padded);
  const auto first_move_in = [&](u64 tile) {
    return std::ranges::partition_point(*geometry.move_cells,
                                        [&](u64 move) { return tile_of(to_place(move)) < tile; });
  };
  u64 end = tiles;
  for (dense_tiers = spans.size(); !plan.reflexive && dense_tiers > kLeastDenseTiers;
       end = spans[--dense_tiers]) {
    const u64 first = spans[dense_tiers - 1];
    const auto moves = static_cast<u64>(first_move_in(end) - first_move_in(first));
    if (moves * tuning::kTilesForEachSparseMove > modulus * (end - first)) break;
  }
  move_words = plan.reflexive ? 0 : end * kTileWords;
}

void SieveLayout::set_places(u64* bitmaps, u64 pitch, u64 first, u64 end) const {
  for (u64 residue = 0; residue < modulus; ++residue, bitmaps += pitch) {
    const u64 stop = divide_up(minus_or_zero(end, residue), modulus);
    for (u64 bit = divide_up(minus_or_zero(first, residue), modulus); bit < stop;
         bit += 64 - bit % 64) {
      bitmaps[bit / 64] |= low_bits(stop - bit) << bit % 64;
    }
  }
}

std::vector<u64> first_playable_columns(const Geometry& geometry) {
  std::vector<u64> firsts(geometry.rows, geometry.columns);
  const std::vector<u64>& moves = *geometry.move_cells;
  auto move = moves.begin();
  Point start{};
  for (u64 row = 0; row < geometry.rows; ++row, geometry.next_row(start)) {
    move = std::lower_bound(move, moves.end(), row * geometry.columns);
    if (move != moves.end()) firsts[row] = std::min(firsts[row], *move - row * geometry.columns);
    // A move that is legal in a row is also legal in the next row along each axis.
    u64 stride = 1;
    for (std::size_t axis = geometry.row_axes(); axis-- > 0; stride *= geometry.sizes[axis]) {
      if (start[axis] > 0) firsts[row] = std::min(firsts[row], firsts[row - stride]);
    }
  }
  return firsts;
}

}  // namespace nimbit::cpu
