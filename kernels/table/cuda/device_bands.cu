#include "kernels/table/cuda/device_bands.cuh"
#include "kernels/table/engine.hpp"

#include <algorithm>

namespace nimbit::cuda {
namespace {

constexpr u64 kMostBandWords = 1 << 26;
constexpr u64 kMostRingLevels = 1 << 30;
constexpr u64 kBlockBytes = 64 << 20;

BandView describe_table(const Geometry& geometry) {
  BandView view{};
  view.outer_axes = static_cast<u32>(geometry.sizes.size() - 2);
  u32 shift = 0;
  for (u32 axis = 0; axis < view.outer_axes; ++axis) {
    view.outer_sizes[axis] = geometry.sizes[view.outer_axes - 1 - axis];
    view.outer_shifts[axis] = shift;
    shift += highest_bit(view.outer_sizes[axis] - 1) + 1;
    if (shift >= 64)
      throw KernelError("the box has too many lines for the device", KernelError::kTooBig);
    view.guards |= u64{1} << shift++;
  }
  view.line_rows = static_cast<i64>(geometry.sizes[view.outer_axes]);
  view.line_words = divide_up(geometry.sizes[view.outer_axes], 32);
  view.columns = static_cast<i64>(geometry.columns);
  view.planes = geometry.planes();
  view.grundy = geometry.grundy;
  view.misere = geometry.misere;
  return view;
}

WordMove describe_move(const BandView& view, const Geometry::Move& move) {
  const u64 along = move.delta[view.outer_axes];
  const u64 lines = move.rows / static_cast<u64>(view.line_rows);
  u64 outer = 0;
  for (u32 axis = 0; axis < view.outer_axes; ++axis) {
    outer |= move.delta[view.outer_axes - 1 - axis] << view.outer_shifts[axis];
  }
  return {outer, static_cast<i64>(lines * view.line_words + along / 32), static_cast<i64>(along),
          static_cast<i64>(move.columns), static_cast<u32>(move.levels)};
}

}  // namespace

DeviceBands::DeviceBands(const Geometry& geometry, TableTiling tiling, bool keep_cells)
    : geometry_(geometry),
      keep_cells_(keep_cells),
      tiles_(plan_tiles(geometry, tiling)),
      batch_levels_(tiles_.threads != 0 ? tiles_.levels : (keep_cells ? kWarp : 1)),
      view_(describe_table(geometry)),
      all_words_(geometry.rows / static_cast<u64>(view_.line_rows) * view_.line_words),
      first_word_(word_of(geometry.first_row())) {
  if (geometry.depth > kMostRingLevels)
    throw KernelError("a move is too long for the device", KernelError::kTooBig);
  view_.ring_levels = static_cast<u32>(geometry.depth + batch_levels_);
  for (const auto& move : geometry.moves) {
    word_moves_.push_back(describe_move(view_, move));
    // A checkpoint takes all of the halo's rows, which may span the padding at a line's end.
    view_.halo_words =
        std::max(view_.halo_words, word_moves_.back().words + (view_.outer_axes == 0 ? 1 : 2));
  }
  choose_band_words(tiling.band_rows);
}

Band DeviceBands::band(u64 index) const {
  const u64 first = row_of(first_word_ + index * band_words_);
  const u64 end = row_of(std::min(first_word_ + (index + 1) * band_words_, all_words_));
  return {first, end, geometry_.levels_of(first, end)};
}

u64 DeviceBands::row_of(u64 word) const {
  return word / view_.line_words * static_cast<u64>(view_.line_rows) + word % view_.line_words * 32;
}

u64 DeviceBands::word_of(u64 row) const {
  const auto line_rows = static_cast<u64>(view_.line_rows);
  return row / line_rows * view_.line_words + row % line_rows / 32;
}

u32 DeviceBands::bit_of(u64 row) const {
  return 1U << row % static_cast<u64>(view_.line_rows) % 32;
}

u64 DeviceBands::carry_index(u64 next_row, u64 row, u64 level, u32 plane) const {
  return (level * view_.planes + plane + 1) * static_cast<u64>(view_.halo_words) -
         (word_of(next_row) - word_of(row));
}

u64 DeviceBands::most_band_rows() const { return std::min(32 * band_words_, geometry_.rows); }

u128 DeviceBands::carry_words() const {
  if (band_count() == 1 && first_word_ == 0) return 0;
  return u128{geometry_.most_levels(most_band_rows())} * view_.planes *
         static_cast<u64>(view_.halo_words);
}

u128 DeviceBands::block_words() const {
  if (!keep_cells_) return 0;
  return u128{CellBlock::plane_words(most_band_rows() * geometry_.columns)} * 2 *
         geometry_.digits();
}

u128 DeviceBands::bytes() const {
  const u128 ring = u128{view_.ring_levels} * view_.planes * band_words_;
  return (ring + 2 * carry_words() + block_words()) * sizeof(u32);
}

// A level crosses only so many slices of the first axis, so in a much taller band most threads
// would have no cell.
u64 DeviceBands::useful_words() const {
  constexpr u64 kLeast = 32;
  const u64 slices = std::min(4 * geometry_.most_levels(1), geometry_.sizes[0]);
  return std::max(kLeast, view_.outer_axes == 0 ? divide_up(slices, 32)
                                                : all_words_ / geometry_.sizes[0] * slices);
}

// Makes bands as large as fits, and never shorter than the halo, which one band must supply.
void DeviceBands::choose_band_words(u64 band_rows) {
  const u64 least = std::clamp<u64>(static_cast<u64>(view_.halo_words), 1, all_words_);
  u64 most = band_rows != 0 ? divide_up(band_rows, 32) : std::min(useful_words(), kMostBandWords);
  if (keep_cells_) most = std::min(most, kBlockBytes / 4 / geometry_.columns / geometry_.digits());
  band_words_ = std::clamp(most, least, all_words_);
  const u64 room = free_device_memory() / 4 * 3;
  while (bytes() > room && band_words_ > least) band_words_ = std::max(band_words_ / 2, least);
  if (bytes() > room) throw too_big(bytes(), room);
}

}  // namespace nimbit::cuda
