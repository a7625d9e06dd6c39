// One thread of the tile kernel: 128 consecutive rows, level after level.
#pragma once

#include "kernels/table/cuda/band_kernels.cuh"

namespace nimbit::cuda {

inline constexpr u32 kWordsEach = 4;  // a move then takes five loads for four words
inline constexpr u32 kSlotBytes = kWordsEach * sizeof(u32);

// The threads in a tile's overlap. A chain of short moves through n levels goes back at most n + 31
// rows.
NIMBIT_HD inline u32 overlap_threads(u32 levels) { return (levels + 31) / (32 * kWordsEach) + 1; }

// A thread keeps [plane][level modulo depth][word] in shared memory. The word count is made odd to
// avoid bank conflicts between lanes.
NIMBIT_HD inline u32 shared_words_each(u32 passes, u32 depth) {
  return passes * depth * kWordsEach + 1;
}

inline constexpr u32 kMostTileMoves = 64;

struct TileMove {
  // Byte distances in shared memory from a level to the level of this move's options, backwards and
  // forwards round the ring. For a long move, `back` counts levels instead.
  u32 back;
  u32 forward;

  u32 rows;
};

// A short move finds its options in shared memory, and goes back fewer than 32 rows. A long one
// reaches back before the launch, and finds them in the band's ring.
struct TilePlan {
  u32 threads = 0;  // a block's working threads
  u32 levels = 0;   // the levels in a launch
  u32 depth = 0;    // the levels in shared memory
  u32 passes = 0;   // the planes that a mex has to test
  PlayableCells playable;
  u32 short_moves = 0;  // the number of short moves, which come first in `moves`
  u32 move_count = 0;
  TileMove moves[kMostTileMoves]{};
};

struct TileLaunch {
  TilePlan plan;
  LaunchLevels levels;
};

// Words that a thread keeps in registers. Loops over them are unrolled.
struct Words {
  u32 at[kWordsEach];
};

// A mask of the thread's rows whose cell in this level exists and has a column of at least `least`.
// Each row reaches a column one level after the row before it, so an update is only a shift.
class LiveRows {
 public:
  __device__ LiveRows(const BandView& band, const TileLaunch& launch, i64 row, i64 least) {
    const i64 column = static_cast<i64>(launch.levels.first) - row;
    const auto step_at = [&](i64 wanted) {
      return static_cast<u32>(lesser<i64>(greater<i64>(wanted - column, 0), launch.levels.count));
    };
    first_step_ = step_at(least);
    steps_ = step_at(band.columns) - first_step_;
    NIMBIT_UNROLL
    for (u32 j = 0; j < kWordsEach; ++j) {
      rows_.at[j] = BandView::bits_below(column - 32 * j - least) &
                    ~BandView::bits_below(column - 32 * j - band.columns);
    }
  }

  // Advances the mask and returns it. Call it once for each step, in order.
  __device__ Words at(u32 step) {
    NIMBIT_UNROLL
    for (u32 j = kWordsEach - 1; j > 0; --j)
      rows_.at[j] = __funnelshift_l(rows_.at[j - 1], rows_.at[j], 1);
    rows_.at[0] = 2 * rows_.at[0] + (step - first_step_ < steps_ ? 1 : 0);
    return rows_;
  }

 private:
  Words rows_;
  u32 first_step_;
  u32 steps_;
};

// Values of kMoves for a count known only at run time: when all moves are short, and otherwise.
inline constexpr u32 kAnyShortMoves = 0;
inline constexpr u32 kAnyMoves = kMostTileMoves + 1;

template <bool kGrundy, u32 kMoves>
class TileThread {
 public:
  __device__ TileThread(const BandView& band, const TileLaunch& launch)
      : band_(band),
        launch_(launch),
        word_(first_word(launch)),
        alive_(band, launch, place(0).row, 0),
        playable_(band, launch, place(0).row, launch.plan.playable.column) {
    const u32 share = shared_words_each(launch.plan.passes, launch.plan.depth);
    own_ = shared_words() + threadIdx.x * share;
    // Thread 0 has no left neighbour, and reads itself. The wrong values stay inside the overlap.
    left_ = threadIdx.x == 0 ? own_ : own_ - share;
    NIMBIT_UNROLL
    for (u32 j = 0; j < kWordsEach; ++j) {
      const bool exists = place(j).row >= 0 && word_ + j < band.words;
      exists_.at[j] = exists ? BandView::bits_below(band.line_rows - place(j).row) : 0;
      served_.at[j] =
          exists_.at[j] & ~BandView::bits_below(launch.plan.playable.row - place(j).row);
    }
    at_corner_ = launch.levels.first < launch.plan.playable.corner_levels;
    const bool takes_in = word_ < 0 && band.incoming.levels.end != 0;
    const bool hands_on = band.outgoing.levels.end != 0 && word_ < band.words &&
                          word_ + kWordsEach > band.words - band.halo_words;
    plain_steps_ = at_corner_ || takes_in || hands_on ? 0 : launch.levels.keep_from;
  }

  __device__ void load_earlier_levels() {
    const u32 depth = launch_.plan.depth;
    for (u32 back = 1; back < depth; ++back) {
      const u64 level = launch_.levels.first - back;
      const u32 slot = (launch_.levels.first_slot + band_.ring_levels - back) % band_.ring_levels;
      NIMBIT_UNROLL
      for (u32 j = 0; j < kWordsEach; ++j) {
        for (u32 plane = 0; plane < passes(); ++plane) {
          own_[(plane * depth + depth - back) * kWordsEach + j] =
              band_.earlier_word(level, slot, plane, word_ + j);
        }
      }
    }
  }

  // `slot` is the level's offset within a plane. It counts bytes, which saves each load a shift.
  __device__ void fill(u32 step, u32 slot) {
    if (step < plain_steps_) {
      fill_planes<true>(step, slot);
    } else {
      fill_planes<false>(step, slot);
    }
  }

  // Every lane of the warp has to call this.
  __device__ void publish_totals() const {
    band_.add_totals(owner() ? p_positions_ : 0, owner() ? sum_ : 0, owner() ? max_ : 0);
  }

 private:
  __device__ static i64 first_word(const TileLaunch& launch) {
    const u32 overlap = overlap_threads(launch.plan.levels);
    const i64 thread = i64{blockIdx.x} * (launch.plan.threads - overlap) + threadIdx.x - overlap;
    return launch.levels.first_word + thread * kWordsEach;
  }

  __device__ static u32* skip(u32* words, u32 bytes) {
    return reinterpret_cast<u32*>(reinterpret_cast<u8*>(words) + bytes);
  }

  [[nodiscard]] __device__ bool owner() const {
    return threadIdx.x >= overlap_threads(launch_.plan.levels);
  }

  [[nodiscard]] __device__ u32 passes() const { return kGrundy ? launch_.plan.passes : 1; }

  [[nodiscard]] __device__ WordPlace place(u32 j) const {
    const i64 row = 32 * (static_cast<i64>(band_.first_word) + word_ + j);
    return {.line = 0, .outer = 0, .row = row, .first_level = row};
  }

  [[nodiscard]] __device__ u32 cells_at(u32 j, u64 level) const {
    return exists_.at[j] & band_.cells_at(place(j), level);
  }

  // A plain step touches no global memory.
  template <bool kPlain>
  __device__ void fill_planes(u32 step, u32 slot) {
    Words taken = playable_.at(step);
    Words open = kGrundy ? alive_.at(step) : Words{};
    const u64 level = launch_.levels.first + step;
    NIMBIT_UNROLL
    for (u32 j = 0; j < kWordsEach; ++j) {
      taken.at[j] &= served_.at[j];
      if (!kPlain && at_corner_)
        taken.at[j] &= band_.playable_at(place(j), level, cells_at(j, level));
      open.at[j] &= exists_.at[j];
    }
    for (u32 plane = 0; plane < passes(); ++plane) {
      const u32 start = plane * launch_.plan.depth * kSlotBytes;
      strike_options(start, slot, taken);
      if constexpr (kMoves == kAnyMoves) strike_long_options(step, plane, taken);
      if (!kPlain) exchange(step, plane, taken);
      count(plane, taken);
      NIMBIT_UNROLL
      for (u32 j = 0; j < kWordsEach; ++j) {
        skip(own_, start + slot)[j] = taken.at[j];
        taken.at[j] = open.at[j] &= ~taken.at[j];
      }
    }
    // The cells that are still open have the largest value, which no mex needs to test.
    if (kGrundy && !kPlain) exchange(step, passes(), taken);
    if (kGrundy) count(passes(), taken);
  }

  __device__ void strike_options(u32 start, u32 slot, Words& taken) const {
    if constexpr (kMoves == kAnyShortMoves || kMoves == kAnyMoves) {
      for (u32 i = 0; i < launch_.plan.short_moves; ++i) {
        strike(i, start, slot, taken);
      }
    } else {
      NIMBIT_UNROLL
      for (u32 i = 0; i < kMoves; ++i) strike(i, start, slot, taken);
    }
  }

  __device__ void strike(u32 index, u32 start, u32 slot, Words& taken) const {
    const TileMove move = launch_.plan.moves[index];
    // (slot - back) modulo the ring: if the unsigned difference wraps, the sum is the lesser.
    const u32 from = lesser(slot - move.back, slot + move.forward);
    const u32* source = skip(skip(own_, start), from);
    u32 before = skip(skip(left_, start), from)[kWordsEach - 1];
    NIMBIT_UNROLL
    for (u32 j = 0; j < kWordsEach; ++j) {
      taken.at[j] &= ~__funnelshift_l(before, source[j], move.rows);
      before = source[j];
    }
  }

  // Strikes by the long moves. Halo words (word_ < 0) are skipped: the band before filled them.
  __device__ void strike_long_options(u32 step, u32 plane, Words& taken) const {
    const u64 level = launch_.levels.first + step;
    for (u32 i = launch_.plan.short_moves; i < launch_.plan.move_count && word_ >= 0; ++i) {
      const TileMove move = launch_.plan.moves[i];
      if (move.back > level) continue;
      const u32 back = move.back - step;
      const u32 slot = launch_.levels.first_slot - back +
                       (launch_.levels.first_slot < back ? band_.ring_levels : 0);
      const i64 source = word_ - move.rows / 32;
      u32 before =
          move.rows % 32 == 0 ? 0 : band_.earlier_word(level - move.back, slot, plane, source - 1);
      NIMBIT_UNROLL
      for (u32 j = 0; j < kWordsEach; ++j) {
        const u32 bits = band_.earlier_word(level - move.back, slot, plane, source + j);
        taken.at[j] &= ~__funnelshift_l(before, bits, move.rows);
        before = bits;
      }
    }
  }

  __device__ void count(u32 plane, const Words& taken) {
    u32 cells = 0;
    NIMBIT_UNROLL
    for (u32 j = 0; j < kWordsEach; ++j) cells += count_ones(taken.at[j]);
    p_positions_ += plane == 0 ? cells : 0;
    sum_ += plane * cells;
    max_ = cells != 0 ? greater(max_, plane) : max_;
  }

  // Reads halo words from the incoming carry. Writes the others to the outgoing carry and the ring.
  __device__ void exchange(u32 step, u32 plane, Words& taken) const {
    const u64 level = launch_.levels.first + step;
    const u32 slot = launch_.levels.first_slot + step;
    NIMBIT_UNROLL
    for (u32 j = 0; j < kWordsEach; ++j) {
      const i64 word = word_ + j;
      if (word < 0) {
        taken.at[j] = band_.halo_word(level, plane, word);
      } else if (owner() && word < band_.words) {
        band_.hand_on(level, plane, word, taken.at[j]);
        if (step >= launch_.levels.keep_from)
          band_.ring_word(lesser(slot, slot - band_.ring_levels), plane, word) = taken.at[j];
      }
    }
  }

  const BandView& band_;
  const TileLaunch& launch_;
  i64 word_;  // this thread's first word, counted from the band's first
  LiveRows alive_;
  LiveRows playable_;  // the cells that may have value 0
  u32* own_;
  u32* left_;
  Words exists_;
  Words served_;  // the rows in which a cell may have value 0
  bool at_corner_;
  u32 plain_steps_;

  // One launch has too few cells in a thread to overflow these.
  u32 p_positions_ = 0;
  u32 sum_ = 0;
  u32 max_ = 0;
};

}  // namespace nimbit::cuda
