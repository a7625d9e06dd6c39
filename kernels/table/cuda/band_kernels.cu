// The kernels that serve a band of any table: one fills a level, and two take results out of the
// ring, as single cells for samples or as whole rows.
#include "kernels/table/cuda/band_kernels.cuh"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {
namespace {

// The cells of a word that have an option in this plane.
__device__ u32 options_in(const BandView& band, const WordPlace& place, i64 word, u64 level,
                          u32 slot, u32 plane) {
  u32 seen = 0;
  for (u64 i = 0; i < band.moves.size(); ++i) {
    const WordMove& move = band.moves[i];
    if (!band.serves_line(move, place) || move.levels > level) continue;
    const u32 from = slot - move.levels + (slot < move.levels ? band.ring_levels : 0);
    const auto source = [&](i64 back) -> u32 {
      // A word before the start of the line would belong to another line.
      if (place.row / 32 < move.line_rows / 32 + back) return 0;
      const i64 at = word - move.words - back;
      return at >= 0 ? band.ring_word(from, plane, at)
                     : band.halo_word(level - move.levels, plane, at);
    };
    const auto shift = static_cast<u32>(move.line_rows % 32);
    seen |= __funnelshift_l(shift == 0 ? 0 : source(1), source(0), shift);
  }
  return seen;
}

// One launch a level, one thread a word. In three dimensions or more a level is a whole hyperplane,
// which is work enough for a launch.
__global__ void fill_one_level(BandView band, u64 level, u32 slot) {
  const auto word = static_cast<i64>(item_index());
  u32 p_positions = 0;
  AtomicWord sum = 0;
  u32 max = 0;
  if (word < band.words) {
    const WordPlace place = band.place_of(word);
    u32 open = band.cells_at(place, level);
    for (u32 plane = 0; plane < band.planes; ++plane) {
      u32 taken = plane == 0 ? band.playable_at(place, level, open) : open;
      if (taken != 0) taken &= ~options_in(band, place, word, level, slot, plane);
      open &= ~taken;
      band.ring_word(slot, plane, word) = taken;
      band.hand_on(level, plane, word, taken);
      if (plane == 0) p_positions = count_ones(taken);
      sum += AtomicWord{plane} * count_ones(taken);
      if (taken != 0) max = plane;
    }
  }
  band.add_totals(p_positions, sum, max);
}

__global__ void gather_cells(BandView band, DeviceSpan<const LevelCell> cells,
                             DeviceSpan<u32> values) {
  const u64 i = item_index();
  if (i >= cells.size()) return;
  const auto line_rows = static_cast<u64>(band.line_rows);
  const u64 row = cells[i].row % line_rows;
  const auto word =
      static_cast<i64>(cells[i].row / line_rows * band.line_words + row / 32 - band.first_word);
  const auto slot = static_cast<u32>(cells[i].level % band.ring_levels);
  u32 plane = 0;
  while (plane < band.planes && (band.ring_word(slot, plane, word) >> row % 32 & 1) == 0) ++plane;
  values[i] = band.grundy ? plane : 1 - plane;
}

// Transposes a 32 x 32 bit matrix: lane i passes in row i, and gets back column i.
__device__ u32 transpose_in_warp(u32 bits) {
  u32 low_half = 0x0000'FFFF;
  for (u32 size = 16; size > 0; size /= 2, low_half ^= low_half << size) {
    const u32 other = __shfl_xor_sync(kAllLanes, bits, size);
    bits = (threadIdx.x & size) == 0 ? (bits & low_half) | (other & low_half) << size
                                     : (bits & ~low_half) | (other & ~low_half) >> size;
  }
  return bits;
}

// A warp takes 32 levels of one word. Each lane reads a level, and writes a row.
__global__ void unskew(BandView band, LevelRange levels, BlockView block) {
  const u64 warp = item_index() / kWarp;
  const u32 lane = threadIdx.x % kWarp;
  const auto word = static_cast<i64>(warp % static_cast<u64>(band.words));
  const u64 first_level = levels.first + warp / static_cast<u64>(band.words) * kWarp;
  const WordPlace place = band.place_of(word);
  const u64 level = first_level + lane;
  const u32 cells = level < levels.end ? band.cells_at(place, level) : 0;
  const auto slot = static_cast<u32>(level % band.ring_levels);
  const u64 row =
      place.line * static_cast<u64>(band.line_rows) + static_cast<u64>(place.row) + lane;
  const i64 column = static_cast<i64>(first_level) - place.first_level - lane;
  for (u32 digit = 0; digit < block.digits; ++digit) {
    u32 bits = 0;
    for (u32 plane = 0; cells != 0 && plane < band.planes; ++plane) {
      if (!band.grundy || (plane >> digit & 1) != 0) bits |= band.ring_word(slot, plane, word);
    }
    bits = transpose_in_warp(bits & cells);
    if (bits == 0) continue;
    const u64 at = (row - block.first_row) * static_cast<u64>(band.columns) +
                   static_cast<u64>(greater<i64>(column, 0));
    const u64 shifted = u64{bits >> greater<i64>(-column, 0)} << at % 32;
    const u64 index = digit * block.plane_words + at / 32;
    atomicOr(&block.words[index], static_cast<u32>(shifted));
    atomicOr(&block.words[index + 1], static_cast<u32>(shifted >> 32));
  }
}

}  // namespace

void fill_level(Stream& stream, const BandView& band, u64 level) {
  launch(stream, each_of(static_cast<u64>(band.words)), fill_one_level, band, level,
         static_cast<u32>(level % band.ring_levels));
}

void read_cells(Stream& stream, const BandView& band, DeviceSpan<const LevelCell> cells,
                DeviceSpan<u32> values) {
  launch(stream, each_of(cells.size()), gather_cells, band, cells, values);
}

void unskew_levels(Stream& stream, const BandView& band, LevelRange levels, BlockView block) {
  const u64 warps = static_cast<u64>(band.words) * divide_up(levels.end - levels.first, kWarp);
  launch(stream, each_of(warps * kWarp), unskew, band, levels, block);
}

}  // namespace nimbit::cuda
