// The kernels that take results out of a band's ring, as single cells for samples or as whole rows.
#include "kernels/table/cuda/band_kernels.cuh"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {
namespace {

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

void read_cells(Stream& stream, const BandView& band, DeviceSpan<const LevelCell> cells,
                DeviceSpan<u32> values) {
  launch(stream, each_of(cells.size()), NIMBIT_KERNEL(gather_cells), band, cells, values);
}

void unskew_levels(Stream& stream, const BandView& band, LevelRange levels, BlockView block) {
  const u64 warps = static_cast<u64>(band.words) * divide_up(levels.end - levels.first, kWarp);
  launch(stream, each_of(warps * kWarp), NIMBIT_KERNEL(unskew), band, levels, block);
}

}  // namespace nimbit::cuda
