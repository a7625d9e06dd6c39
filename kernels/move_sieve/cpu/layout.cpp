#include "kernels/move_sieve/cpu/layout.hpp"

#include <algorithm>
#include <utility>

namespace nimbit::cpu {

std::vector<u64> padded_sizes(const Geometry& geometry, bool any_move) {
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

SieveLayout::SieveLayout(std::vector<u64> padded_sizes, u64 classes)
    : padded(std::move(padded_sizes)), modulus(classes), spans{1} {
  u64 places = 1;
  for (const u64 size : padded) places *= size;
  tiles = divide_up(places, modulus * kTileBits);
  while (spans.back() * kGrowth * 8 <= tiles) spans.push_back(spans.back() * kGrowth);
}

void SieveLayout::set_places(u64* bitmaps, u64 first, u64 end) const {
  for (u64 residue = 0; residue < modulus; ++residue, bitmaps += class_words()) {
    const u64 stop = divide_up(minus_or_zero(end, residue), modulus);
    for (u64 bit = divide_up(minus_or_zero(first, residue), modulus); bit < stop;
         bit += 64 - bit % 64) {
      bitmaps[bit / 64] |= low_bits(stop - bit) << bit % 64;
    }
  }
}

void for_each_first_playable(const Geometry& geometry, const std::function<void(u64, u64)>& visit) {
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
    visit(row, firsts[row]);
  }
}

}  // namespace nimbit::cpu
