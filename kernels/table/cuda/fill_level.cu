// The general table kernel: one launch a level, one thread a word. In three dimensions or more a
// level is a whole hyperplane, which is work enough for a launch.
#include "kernels/table/cuda/band_kernels.cuh"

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

}  // namespace

void fill_level(Stream& stream, const BandView& band, u64 level) {
  launch(stream, each_of(static_cast<u64>(band.words)), fill_one_level, band, level,
         static_cast<u32>(level % band.ring_levels));
}

}  // namespace nimbit::cuda
