// The kernel that is compiled for one game of two heaps. A tile is one warp, and keeps its latest
// levels in registers, so it needs no shared memory and no barrier.
//
// A lane has W words for each level and plane. The tile is 32 groups of 32 W rows, and bit b of
// every word belongs to group b. In each group a lane has W consecutive rows, one in each word. So
// a move by r rows reads the word r places earlier, and shifts no bits. The words before a lane's
// first come from its neighbour, by a shuffle. With the moves known, and the loop unrolled by the
// number of levels kept, all of this indexing is only a choice of registers.
//
// NVRTC compiles this file, so it uses nothing of the standard library.
#pragma once

#include "kernels/table/cuda/band_view.cuh"

namespace nimbit::cuda {

inline constexpr u32 kOverlapGroups = 4;
inline constexpr u32 kMostGameMoves = 16;

struct GameMove {
  u32 rows;
  u32 levels;
};

struct GameShape {
  u32 words;   // W: 2, 4 or 8
  u32 ages;    // the most levels that a move goes back
  u32 reach;   // the most rows that a move goes back; below 32
  u32 passes;  // the planes that a mex has to test
  bool grundy;
  u32 move_count;
  GameMove moves[kMostGameMoves];
};

struct GameLaunch {
  LaunchLevels levels;
  u32 owned_groups;  // the groups that follow the overlap; only tests leave any groups unused
};

// A game whose shape is known when it is compiled. The emulator has another class with the same
// members, which takes its shape at run time.
template <GameShape kShape>
struct FixedGame {
  static constexpr u32 kMostWords = kShape.words;
  static constexpr u32 kMostPasses = kShape.passes;
  static constexpr u32 kMostHistory = kShape.passes * kShape.ages;

  [[nodiscard]] __device__ static constexpr GameShape shape() { return kShape; }
};

template <class Game>
class GameTile {
 public:
  __device__ GameTile(const Game& game, const BandView& band, const GameLaunch& launch)
      : game_(game),
        band_(band),
        levels_(launch.levels),
        first_word_(levels_.first_word +
                    (i64{blockIdx.x} * launch.owned_groups - kOverlapGroups) * words()),
        owned_(static_cast<u32>(low_bits(launch.owned_groups) << kOverlapGroups)),
        at_corner_(levels_.first < band.playable.corner_levels),
        takes_in_(band.incoming.levels.end != 0 && group_of(-1) != 0),
        hands_on_(band.outgoing.levels.end != 0 && (group_of(band.words - 1) & owned_) != 0) {
    const u32 row_before = (lane_row() - words()) % group_rows();
    lane_before_ = row_before / 32 + row_before % 32;
    carry_factor_ = lane_row() == 0 ? 2 : 1;
    const auto band_row = static_cast<i64>(32 * band.first_word);
    const i64 end_row = lesser(band.line_rows, band_row + 32 * band.words);
    exists_ = rows_between(band_row, end_row);
    served_ = rows_between(greater(band_row, band.playable.row), end_row);
    const auto level = static_cast<i64>(levels_.first);
    alive_ = rows_between(level - band.columns, level);
    playable_ = rows_between(level - band.columns, level - band.playable.column);
  }

  __device__ void run() {
    load_history();
    const u32 ages = game_.shape().ages;
    const u32 plain_steps = at_corner_ || takes_in_ || hands_on_ ? 0 : levels_.keep_from;
    u32 step = 0;
    NIMBIT_KEEP_LOOP
    for (; step + ages <= plain_steps; step += ages) {
      NIMBIT_UNROLL
      for (u32 i = 0; i < ages; ++i) fill<true>(step + i);
    }
    NIMBIT_KEEP_LOOP
    for (; step < levels_.count; ++step) fill<false>(step);
    u32 max = 0;
    NIMBIT_UNROLL
    for (u32 plane = 0; plane < game_.shape().passes; ++plane)
      max += (exceeded_[plane] & owned_) != 0 ? 1 : 0;
    band_.add_totals(total(p_positions_), total(sum_), max);
  }

 private:
  struct Words {
    u32 at[Game::kMostWords];
  };

  // A population count is slow, so carry-save adders leave only one for every four words.
  struct Counter {
    u32 ones = 0;
    u32 twos = 0;
    u32 counted = 0;
  };

  [[nodiscard]] __device__ u32 words() const { return game_.shape().words; }
  [[nodiscard]] __device__ u32 group_rows() const { return 32 * words(); }

  // The lane's first row in each group. This order of the lanes is what change_layout() leaves.
  [[nodiscard]] __device__ u32 lane_row() const {
    return 32 * (threadIdx.x % words()) + threadIdx.x / words() * words();
  }

  [[nodiscard]] __device__ Words rows_between(i64 first, i64 end) const {
    const i64 tile_row = 32 * (static_cast<i64>(band_.first_word) + first_word_);
    const auto below = [&](i64 row, u32 j) {
      const auto rows =
          static_cast<u32>(lesser<i64>(greater<i64>(row - tile_row, 0), 32 * group_rows()));
      return BandView::bits_below((rows + group_rows() - 1 - lane_row() - j) / group_rows());
    };
    Words rows{};
    NIMBIT_UNROLL
    for (u32 j = 0; j < words(); ++j) rows.at[j] = below(end, j) & ~below(first, j);
    return rows;
  }

  // Given a word of the lane, returns the word that is W rows earlier.
  [[nodiscard]] __device__ u32 from_lane_before(u32 word) const {
    return __shfl_sync(kAllLanes, word, lane_before_) * carry_factor_;
  }

  // Each row reaches a column one level after the row before it.
  __device__ void advance(Words& rows) const {
    const u32 first = from_lane_before(rows.at[words() - 1]);
    NIMBIT_UNROLL
    for (u32 j = words() - 1; j > 0; --j) rows.at[j] = rows.at[j - 1];
    rows.at[0] = first;
  }

  // Moves `count` entries of the history on by one place, and puts `cells` in the first.
  __device__ void push(u32 first, u32 count, const Words& cells) {
    NIMBIT_UNROLL
    for (u32 i = count - 1; i > 0; --i) history_[first + i] = history_[first + i - 1];
    history_[first] = cells;
  }

  // In the ring's layout, lane b has the W words of group b. The tile's layout follows from that by
  // exchanging each word's index with the low bits of a bit's index, and then transposing. The same
  // two steps in the other order lead back.
  __device__ void change_layout(Words& cells, bool to_ring) const {
    NIMBIT_UNROLL
    for (u32 j = 0; to_ring && j < words(); ++j) cells.at[j] = transpose_in_warp(cells.at[j]);
    NIMBIT_UNROLL
    for (u32 size = 1; size < words(); size *= 2) {
      const u32 low_places = kAllLanes / ((1U << size) + 1);
      NIMBIT_UNROLL
      for (u32 j = 0; j < words(); ++j) {
        if ((j & size) != 0) continue;
        const u32 differences = (cells.at[j] >> size ^ cells.at[j + size]) & low_places;
        cells.at[j] ^= differences << size;
        cells.at[j + size] ^= differences;
      }
    }
    NIMBIT_UNROLL
    for (u32 j = 0; !to_ring && j < words(); ++j) cells.at[j] = transpose_in_warp(cells.at[j]);
  }

  // The words pass through the history as through a queue, which keeps this code short.
  __device__ void load_history() {
    const u32 ages = game_.shape().ages;
    const u32 count = game_.shape().passes * ages;
    NIMBIT_KEEP_LOOP
    for (u32 place = count; place-- > 0;) {
      const u32 back = place % ages + 1;
      const u32 slot = band_.slot_before(levels_.first_slot, back);
      Words cells{};
      NIMBIT_UNROLL
      for (u32 j = 0; j < words(); ++j)
        cells.at[j] =
            band_.earlier_word(levels_.first - back, slot, place / ages, own_ring_word(j));
      change_layout(cells, false);
      push(0, count, cells);
    }
  }

  [[nodiscard]] __device__ i64 own_ring_word(u32 j) const {
    return first_word_ + threadIdx.x * words() + j;
  }

  __device__ void keep_in_ring(u32 step, u32 plane, Words cells) const {
    change_layout(cells, true);
    const u32 slot = band_.slot_after(levels_.first_slot, step);
    NIMBIT_UNROLL
    for (u32 j = 0; j < words(); ++j) {
      if ((owned_ >> threadIdx.x & 1) != 0 && own_ring_word(j) < band_.words)
        band_.ring_word(slot, plane, own_ring_word(j)) = cells.at[j];
    }
  }

  // The bit of the group that holds a word of the band, or 0 if the word is outside the tile.
  [[nodiscard]] __device__ u32 group_of(i64 word) const {
    const auto group = static_cast<u64>(word - first_word_) / words();
    return group < 32 ? 1U << group : 0;
  }

  // As group_of(), but 0 in the lanes that have no row of the word.
  [[nodiscard]] __device__ u32 own_group_of(i64 word) const {
    return static_cast<u64>(word - first_word_) % words() == lane_row() / 32 ? group_of(word) : 0;
  }

  // Sets the cells that `bits` names in one word of the band.
  __device__ void set(Words& cells, i64 word, u32 bits) const {
    const u32 own = bits >> lane_row() % 32;
    NIMBIT_UNROLL
    for (u32 j = 0; j < words(); ++j) cells.at[j] |= (own >> j & 1) * own_group_of(word);
  }

  __device__ void hand_on(u64 level, u32 plane, const Words& cells) const {
    const u32 group = own_group_of(band_.words - 1);
    u32 last = 0;
    NIMBIT_UNROLL
    for (u32 j = 0; j < words(); ++j) last |= (cells.at[j] & group) != 0 ? 1U << j : 0;
    last <<= lane_row() % 32;
    NIMBIT_UNROLL
    for (u32 distance = words(); distance < kWarp; distance *= 2)
      last |= __shfl_xor_sync(kAllLanes, last, distance);
    if (group != 0 && lane_row() % 32 == 0) band_.hand_on(level, plane, band_.words - 1, last);
  }

  // A plain step touches no memory.
  template <bool kPlain>
  __device__ void fill(u32 step) {
    const bool grundy = game_.shape().grundy;
    advance(playable_);
    if (grundy) advance(alive_);
    Words taken{};
    Words open{};
    NIMBIT_UNROLL
    for (u32 j = 0; j < words(); ++j) {
      taken.at[j] = playable_.at[j] & served_.at[j];
      open.at[j] = alive_.at[j] & exists_.at[j];
    }
    if (!kPlain && at_corner_) leave_out_corner(levels_.first + step, taken);
    NIMBIT_UNROLL
    for (u32 plane = 0; plane < game_.shape().passes; ++plane) {
      strike_options(plane, taken);
      if (!kPlain) exchange(step, plane, taken);
      push(plane * game_.shape().ages, game_.shape().ages, taken);
      if (plane == 0) add(p_positions_, taken);
      if (!grundy) continue;
      NIMBIT_UNROLL
      for (u32 j = 0; j < words(); ++j) {
        taken.at[j] = open.at[j] &= ~taken.at[j];
        exceeded_[plane] |= open.at[j];
      }
      // A cell of value v is still open after v passes, and so is counted v times.
      add(sum_, open);
    }
    if (!kPlain && grundy) exchange(step, game_.shape().passes, taken);
  }

  // Clears the cells that have no move. They lie in the table's first word.
  __device__ void leave_out_corner(u64 level, Words& taken) const {
    Words terminal{};
    set(terminal, -static_cast<i64>(band_.first_word), ~band_.playable_at({}, level, kAllLanes));
    NIMBIT_UNROLL
    for (u32 j = 0; j < words(); ++j) taken.at[j] &= ~terminal.at[j];
  }

  // Options in earlier lanes are joined there, and passed on lane by lane. So a level takes only as
  // many shuffles as the rows that a move reaches, however many moves there are.
  __device__ void strike_options(u32 plane, Words& taken) {
    NIMBIT_UNROLL
    for (u32 j = 0; j < words(); ++j) {
      const auto lanes_back = [&](u32 rows) { return (rows + words() - 1 - j) / words(); };
      u32 options = 0;
      NIMBIT_UNROLL
      for (u32 lanes = lanes_back(game_.shape().reach) + 1; lanes-- > 0;) {
        NIMBIT_UNROLL
        for (u32 i = 0; i < game_.shape().move_count; ++i) {
          const GameMove move = game_.shape().moves[i];
          if (lanes_back(move.rows) == lanes)
            options |= history_[plane * game_.shape().ages + move.levels - 1]
                           .at[j + lanes * words() - move.rows];
        }
        if (lanes > 0) options = from_lane_before(options);
      }
      taken.at[j] &= ~options;
    }
  }

  // Writes to the outgoing carry and the ring, and reads from the incoming carry.
  __device__ void exchange(u32 step, u32 plane, Words& cells) const {
    const u64 level = levels_.first + step;
    if (hands_on_) hand_on(level, plane, cells);
    if (takes_in_) set(cells, -1, band_.halo_word(level, plane, -1));
    if (step >= levels_.keep_from) keep_in_ring(step, plane, cells);
  }

  // Adds a and b to `sum` in each bit, and returns the carries.
  __device__ static u32 add_bits(u32& sum, u32 a, u32 b) {
    const u32 carries = (a & b) | (sum & (a | b));
    sum ^= a ^ b;
    return carries;
  }

  __device__ void add(Counter& counter, const Words& cells) const {
    NIMBIT_UNROLL
    for (u32 j = 0; j < words(); j += 4) {
      if (words() >= 4) {
        const u32 first = add_bits(counter.ones, cells.at[j], cells.at[j + 1]);
        const u32 second = add_bits(counter.ones, cells.at[j + 2], cells.at[j + 3]);
        counter.counted += 4 * count_ones(add_bits(counter.twos, first, second) & owned_);
      } else {
        counter.counted +=
            2 * count_ones(add_bits(counter.ones, cells.at[0], cells.at[1]) & owned_);
      }
    }
  }

  [[nodiscard]] __device__ u32 total(const Counter& counter) const {
    return counter.counted + 2 * count_ones(counter.twos & owned_) +
           count_ones(counter.ones & owned_);
  }

  const Game& game_;
  const BandView& band_;
  const LaunchLevels& levels_;
  i64 first_word_;  // of the overlap, counted from the band's first
  u32 owned_;       // the groups whose results count
  bool at_corner_;
  bool takes_in_;  // the tile has the word before the band's first, which is all that moves reach
  bool hands_on_;  // it owns the band's last word
  u32 lane_before_;
  u32 carry_factor_;  // 2 in the lane whose earlier rows lie in the group before, and else 1

  // The first two are the band's rows, and the others the rows that have a cell in the last level.
  // `served_` and `playable_` keep only those in which that cell may have value 0.
  Words exists_;
  Words served_;
  Words alive_;
  Words playable_;

  Words history_[Game::kMostHistory]{};  // for each plane its latest levels, the last first
  u32 exceeded_[Game::kMostPasses]{};    // the groups that have a value above each plane's
  Counter p_positions_;
  Counter sum_;
};

}  // namespace nimbit::cuda
