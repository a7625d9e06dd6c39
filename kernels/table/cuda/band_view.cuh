// The device's layout of a band.
//
// A line is the rows that differ only in the last but one coordinate; a table of two dimensions is
// a single line. A word holds 32 rows of one line, for one level and one bit plane. A band is a
// range of words, and keeps its latest levels in a ring.
#pragma once

#include "kernels/device/span.hpp"
#include "kernels/device/warp.cuh"
#include "kernels/table/levels.hpp"

namespace nimbit::cuda {

inline constexpr u32 kMostOuterAxes = kMaxDimensions - 2;

// The alignment lets one load fetch both of the first two fields.
struct alignas(16) WordMove {
  u32 levels;
  u32 shift;      // line_rows modulo 32
  u64 outer;      // its coordinates before the line's axis, packed as in WordPlace
  i64 words;      // how many whole words back it leads
  i64 line_rows;  // how far along the line
  i64 columns;
};

// In misere play, the cells that have a move are the cells from `row` and `column` on, except in
// the first `corner_levels` levels. With more than two dimensions, every level is one of these.
struct PlayableCells {
  i64 row = 0;
  i64 column = 0;
  u64 corner_levels = 0;
};

struct DeviceTotals {
  AtomicWord p_positions;
  AtomicWord sum;
  AtomicWord max;
};

// The halo that a band hands to the next: its last words in every level.
struct Carry {
  DeviceSpan<u32> words;  // [level][plane][word]
  LevelRange levels;
};

struct WordPlace {
  u64 line;
  u64 outer;        // the line's coordinates, packed, with a guard bit above each
  i64 row;          // the row of bit 0, counted along the line
  i64 first_level;  // the level of that row's first cell
};

struct BandView {
  u64 outer_sizes[kMostOuterAxes];  // innermost first
  u32 outer_shifts[kMostOuterAxes];
  u32 outer_axes;
  u64 guards;
  i64 line_rows;
  u64 line_words;
  i64 columns;
  u32 planes;
  bool grundy;
  bool misere;
  PlayableCells playable;  // all 0 in normal play
  DeviceSpan<const WordMove> moves;

  u64 first_word;
  i64 words;
  i64 halo_words;
  u32 ring_levels;
  DeviceSpan<u32> ring;  // [level modulo ring_levels][plane][word]
  Carry incoming;
  Carry outgoing;  // has no levels in the last band
  DeviceSpan<DeviceTotals> totals;
  DeviceSpan<u32> scratch;  // see LevelKernel

  // Words are counted from the band's first; the halo's words are negative.
  [[nodiscard]] __device__ WordPlace place_of(i64 word) const {
    const u64 index = first_word + static_cast<u64>(word);
    const u64 line = outer_axes == 0 ? 0 : index / line_words;
    const auto row = static_cast<i64>(32 * (index - line * line_words));
    WordPlace place{line, guards, row, row};
    u64 rest = line;
    NIMBIT_UNROLL
    for (u32 axis = 0; axis < kMostOuterAxes; ++axis) {
      if (axis >= outer_axes) break;
      const u64 above = axis + 1 == outer_axes ? 0 : rest / outer_sizes[axis];
      const u64 coordinate = rest - above * outer_sizes[axis];
      place.outer |= coordinate << outer_shifts[axis];
      place.first_level += static_cast<i64>(coordinate);
      rest = above;
    }
    return place;
  }

  [[nodiscard]] __device__ bool serves_line(const WordMove& move, const WordPlace& place) const {
    return ((place.outer - move.outer) & guards) == guards;
  }

  // The bits of a word whose cells in this level exist, and lie at least this far into the box.
  [[nodiscard]] __device__ u32 cells_at(const WordPlace& place, u64 level, i64 least_row = 0,
                                        i64 least_column = 0) const {
    const i64 column = static_cast<i64>(level) - place.first_level;
    return bits_below(lesser(line_rows - place.row, column - least_column + 1)) &
           ~bits_below(greater(least_row - place.row, column - columns + 1));
  }

  // In misere play, which of `cells` have a move, and so may have value 0.
  [[nodiscard]] __device__ u32 playable_at(const WordPlace& place, u64 level, u32 cells) const {
    if (level >= playable.corner_levels)
      return cells_at(place, level, playable.row, playable.column);
    u32 found = 0;
    NIMBIT_KEEP_LOOP
    for (u64 i = 0; i < moves.size() && found != cells; ++i) {
      const WordMove& move = moves[i];
      if (serves_line(move, place)) found |= cells_at(place, level, move.line_rows, move.columns);
    }
    return found;
  }

  // These two go round the ring. If an unsigned difference wraps, the other value is the lesser.
  [[nodiscard]] __device__ u32 slot_before(u32 slot, u32 levels) const {
    return lesser(slot - levels, slot - levels + ring_levels);
  }
  [[nodiscard]] __device__ u32 slot_after(u32 slot, u32 levels) const {
    return lesser(slot + levels, slot + levels - ring_levels);
  }

  [[nodiscard]] __device__ u32& ring_word(u32 slot, u32 plane, i64 word) const {
    return ring[(u64{slot} * planes + plane) * static_cast<u64>(words) + static_cast<u64>(word)];
  }

  // Zero for a word or a level that the band before did not have.
  [[nodiscard]] __device__ u32 halo_word(u64 level, u32 plane, i64 word) const {
    if (word < -halo_words || level < incoming.levels.first || level >= incoming.levels.end)
      return 0;
    return carry_word(incoming, level, plane, word + halo_words);
  }

  // A word of the halo or the band, in a level that an earlier launch has filled. Its bits are 0 in
  // the rows that have not begun. In rows that have ended they are stale, but no move reads them.
  [[nodiscard]] __device__ u32 earlier_word(u64 level, u32 slot, u32 plane, i64 word) const {
    if (word < 0) return halo_word(level, plane, word);
    return word < words ? ring_word(slot, plane, word) : 0;
  }

  __device__ void hand_on(u64 level, u32 plane, i64 word, u32 bits) const {
    if (word >= words - halo_words && level < outgoing.levels.end) {
      carry_word(outgoing, level, plane, word - (words - halo_words)) = bits;
    }
  }

  // Every lane of the warp has to call this.
  __device__ void add_totals(u32 p_positions, AtomicWord sum, u32 max) const {
    // Neighbouring blocks add to different entries, so that they do not queue for one.
    DeviceTotals& entry = totals[blockIdx.x % kTotalsEntries];
    add_for_warp(entry.p_positions, p_positions);
    if (!grundy) return;
    add_for_warp(entry.sum, sum);
    raise_for_warp(entry.max, max);
  }

  [[nodiscard]] __device__ static u32 bits_below(i64 count) {
    return static_cast<u32>(low_bits(static_cast<u64>(greater<i64>(count, 0))));
  }

  static constexpr u32 kTotalsEntries = 32;

 private:
  [[nodiscard]] __device__ u32& carry_word(const Carry& carry, u64 level, u32 plane,
                                           i64 word) const {
    const u64 row = (level - carry.levels.first) * planes + plane;
    return carry.words[row * static_cast<u64>(halo_words) + static_cast<u64>(word)];
  }
};

// The levels that one launch fills.
struct LaunchLevels {
  u64 first;
  u32 count;
  u32 first_slot;  // in the band's ring
  u32 keep_from;   // the levels before first + keep_from need not be written to the ring
  i64 first_word;  // the first word that block 0 owns
};

}  // namespace nimbit::cuda
