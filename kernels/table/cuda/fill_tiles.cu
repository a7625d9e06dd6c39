// The general kernel, which takes any game. A block fills a tile of rows, level after level.
//
// A *long* move leads back to a level before the launch, and finds its options in the band's ring.
// A *short* move goes back fewer than 32 rows, and finds them in the block's own *history* of its
// latest levels. The history lies in shared memory if it fits, and otherwise in BandView::scratch.
// In three dimensions or more, a level is work enough for a launch, and so every move is long.
#include <algorithm>

#include "kernels/table/cuda/band_kernels.cuh"

namespace nimbit::cuda {
namespace {

// A thread takes a *group* of this many words of one line, for which a short move needs two loads.
// Each line begins a new group. Groups are numbered through the whole table.
constexpr u32 kWords = 4;

// Small blocks share a level out evenly among the multiprocessors.
constexpr u32 kMostThreads = 64;

struct alignas(kWords * sizeof(u32)) WordGroup {
  u32 at[kWords];
};

// The loop is unrolled, so that a WordGroup stays in registers.
template <class Visit>
__device__ void for_each_word(Visit visit) {
  NIMBIT_UNROLL
  for (u32 j = 0; j < kWords; ++j) visit(j);
}

__device__ bool any_in(WordGroup words) {
  return (words.at[0] | words.at[1] | words.at[2] | words.at[3]) != 0;
}

// Moves the rows on by `rows` modulo 32. The word `before` supplies the first rows.
__device__ WordGroup shifted(u32 before, WordGroup words, u32 rows) {
  WordGroup result;
  for_each_word([&](u32 j) {
    result.at[j] = __funnelshift_l(j == 0 ? before : words.at[j - 1], words.at[j], rows);
  });
  return result;
}

struct TilePlan {
  bool shared = false;
  u32 threads = kMostThreads;  // a block's working threads
  u32 overlap = 0;             // the threads whose rows belong to the tile before
  u32 levels = 0;              // the most levels in a launch
  u32 depth = 1;               // the levels in the history
  u32 passes = 0;              // the planes that a mex has to test
  u32 short_moves = 0;         // their number; they come first in BandView::moves

  // The history is [plane][level modulo depth][a spare group, then one for each thread]. Thread 0
  // takes the spare group for its neighbour's, and the wrong values stay inside the overlap.
  [[nodiscard]] NIMBIT_HD u32 history_words() const {
    return short_moves == 0 ? 0 : passes * depth * (threads + 1) * kWords;
  }
};

template <bool kGrundy>
class TileThread {
 public:
  // Every lane of the warp has to construct one. In the overlap, `group` may be negative.
  __device__ TileThread(const BandView& band, const TilePlan& plan, const LaunchLevels& levels,
                        i64 group, u32* history)
      : band_(band), plan_(plan), levels_(levels), history_(reinterpret_cast<WordGroup*>(history)) {
    const auto line_groups = static_cast<i64>(divide_up(band.line_words, kWords));
    const i64 line = band.outer_axes == 0 ? 0 : group / line_groups;
    word_ = line * static_cast<i64>(band.line_words) + (group - line * line_groups) * kWords -
            static_cast<i64>(band.first_word);
    place_ = band.place_of(word_);
    for_each_word([&](u32 j) {
      const bool in_band = static_cast<u64>(word_ + j) < static_cast<u64>(band.words);
      exists_.at[j] = in_band ? BandView::bits_below(band.line_rows - place(j).row) : 0;
      alive_.at[j] = band.cells_at(place(j), levels.first);
    });
    const bool at_edge =
        any_in(exists_) && (word_ < band.halo_words || word_ + kWords > band.words);
    // A long launch waits for its slowest warp, so no warp may run both ways to read the ring.
    inside_ = levels.count == 1 ? !at_edge : __any_sync(kAllLanes, at_edge ? 1 : 0) == 0;
    const bool takes_in = word_ < 0 && band.incoming.levels.end != 0;
    const bool hands_on =
        band.outgoing.levels.end != 0 && word_ + kWords > band.words - band.halo_words;
    plain_steps_ = takes_in || hands_on ? 0 : levels.keep_from;
    has_terminals_ = band.misere && (levels.first < band.playable.corner_levels ||
                                     place_.row < band.playable.row ||
                                     column(0) < band.playable.column + 32 * kWords);
  }

  __device__ void load_history() const {
    for (u32 back = 1; back < plan_.depth; ++back) {
      const u32 slot = band_.slot_before(levels_.first_slot, back);
      for (u32 plane = 0; plane < passes(); ++plane) {
        for_each_word([&](u32 j) {
          history(plane, plan_.depth - back)->at[j] =
              band_.earlier_word(levels_.first - back, slot, plane, word_ + j);
        });
      }
    }
  }

  // Call it for each step in order. `slot` is the step modulo the history's depth.
  __device__ void fill(u32 step, u32 slot) {
    WordGroup open;
    for_each_word([&](u32 j) { open.at[j] = alive_.at[j] & exists_.at[j]; });
    WordGroup taken = open;
    if (has_terminals_) {
      for_each_word([&](u32 j) {
        taken.at[j] &= band_.playable_at(place(j), levels_.first + step, open.at[j]);
      });
    }
    for (u32 plane = 0; plane < passes(); ++plane) {
      if (any_in(taken)) strike_options(step, slot, plane, taken);
      settle(step, plane, taken);
      if (plan_.short_moves != 0) *history(plane, slot) = taken;
      for_each_word([&](u32 j) { taken.at[j] = open.at[j] &= ~taken.at[j]; });
    }
    // The cells that are still open have the largest value, which no mex needs to test.
    if (kGrundy) settle(step, passes(), taken);
    // Each row reaches a column one level after the row before it.
    const bool first_row_goes_on =
        static_cast<u64>(column(step + 1)) < static_cast<u64>(band_.columns);
    alive_ = shifted(first_row_goes_on ? kAllLanes : 0, alive_, 1);
  }

  // Every lane of the warp has to call this.
  __device__ void publish_totals() const {
    band_.add_totals(owner() ? p_positions_ : 0, owner() ? sum_ : 0, owner() ? max_ : 0);
  }

 private:
  [[nodiscard]] __device__ bool owner() const { return threadIdx.x >= plan_.overlap; }
  [[nodiscard]] __device__ u32 passes() const { return kGrundy ? plan_.passes : 1; }

  // The column of the thread's first row.
  [[nodiscard]] __device__ i64 column(u32 step) const {
    return static_cast<i64>(levels_.first) - place_.first_level + step;
  }

  [[nodiscard]] __device__ WordPlace place(u32 j) const {
    WordPlace place = place_;
    place.row += 32 * j;
    place.first_level += 32 * j;
    return place;
  }

  [[nodiscard]] __device__ WordGroup* history(u32 plane, u32 slot) const {
    return history_ + ((plane * plan_.depth + slot) * (plan_.threads + 1) + threadIdx.x + 1);
  }

  // Removes from `cells` the cells that have an option in the plane.
  __device__ void strike_options(u32 step, u32 slot, u32 plane, WordGroup& cells) const {
    WordGroup seen{};
    const auto see = [&](u32 before, WordGroup words, const WordMove& move) {
      const WordGroup options = shifted(before, words, move.shift);
      for_each_word([&](u32 j) { seen.at[j] |= options.at[j]; });
    };
    NIMBIT_UNROLL_BY_4
    for (u32 i = 0; i < plan_.short_moves; ++i) {
      const WordMove& move = band_.moves[i];
      // If the unsigned difference wraps, the sum is the lesser.
      const u32 from = slot - move.levels;
      const WordGroup* source = history(plane, lesser(from, from + plan_.depth));
      see(source[-1].at[kWords - 1], *source, move);
    }
    NIMBIT_KEEP_LOOP
    for (u32 i = plan_.short_moves; i < static_cast<u32>(band_.moves.size()); ++i) {
      const WordMove move = band_.moves[i];
      const i64 row = place_.row - move.line_rows;
      if (!band_.serves_line(move, place_) || row + 32 * kWords <= 0) continue;
      const u32 from = band_.slot_before(levels_.first_slot + step, move.levels);
      const i64 first = word_ - move.words;
      WordGroup words;
      u32 before = 0;
      if (inside_) {
        const u32* source = &band_.ring_word(from, plane, first);
        for_each_word([&](u32 j) { words.at[j] = source[j]; });
        before = source[-1];
      } else {
        const u64 level = levels_.first + step - move.levels;
        for_each_word(
            [&](u32 j) { words.at[j] = band_.earlier_word(level, from, plane, first + j); });
        before = band_.earlier_word(level, from, plane, first - 1);
      }
      // A word before the start of the line would belong to another line.
      for_each_word([&](u32 j) { words.at[j] = row + 32 * j > -32 ? words.at[j] : 0; });
      see(row >= 0 ? before : 0, words, move);
    }
    for_each_word([&](u32 j) { cells.at[j] &= ~seen.at[j]; });
  }

  // Counts the cells of a plane. Unless the step is plain, it also writes them to the ring and the
  // outgoing carry, or for words of the halo, reads them from the incoming carry.
  __device__ void settle(u32 step, u32 plane, WordGroup& cells) {
    u32 count = 0;
    for_each_word([&](u32 j) { count += count_ones(cells.at[j]); });
    if (plane == 0) p_positions_ += count;
    sum_ += plane * count;
    if (count != 0) max_ = greater(max_, plane);
    if (step < plain_steps_) return;
    const u64 level = levels_.first + step;
    for_each_word([&](u32 j) {
      const i64 word = word_ + j;
      if (word < 0) {
        cells.at[j] = band_.halo_word(level, plane, word);
      } else if (owner() && exists_.at[j] != 0) {
        band_.hand_on(level, plane, word, cells.at[j]);
        band_.ring_word(band_.slot_after(levels_.first_slot, step), plane, word) = cells.at[j];
      }
    });
  }

  const BandView& band_;
  const TilePlan& plan_;
  const LaunchLevels& levels_;
  i64 word_;  // the thread's first word, counted from the band's first
  WordPlace place_;
  WordGroup* history_;
  bool inside_;         // all the options of long moves lie in the ring, and none in the halo
  bool has_terminals_;  // play is misere, and a cell of this launch may have no move
  u32 plain_steps_;
  WordGroup exists_;  // the rows of the band
  WordGroup alive_;   // the rows whose column in the next level lies in the box

  // One launch has too few cells in a thread to overflow these.
  u32 p_positions_ = 0;
  u32 sum_ = 0;
  u32 max_ = 0;
};

template <bool kGrundy, bool kShared>
__global__ void __launch_bounds__(kMostThreads, 1)
    fill_tile(BandView band, TilePlan plan, LaunchLevels levels, i64 first_group) {
  // A block is a whole number of warps. The spare threads only join the barriers and the totals.
  const bool working = threadIdx.x < plan.threads;
  const i64 group =
      first_group + i64{blockIdx.x} * (plan.threads - plan.overlap) + threadIdx.x - plan.overlap;
  u32* const history =
      kShared ? shared_words() : band.scratch.data() + u64{blockIdx.x} * plan.history_words();
  TileThread<kGrundy> thread(band, plan, levels, group, history);
  if (working) thread.load_history();
  for (u32 step = 0, slot = 0; step < levels.count; ++step) {
    if (plan.short_moves != 0) __syncthreads();
    if (working) thread.fill(step, slot);
    if (++slot == plan.depth) slot = 0;
  }
  thread.publish_totals();
}

// Keeps as many of the moves in shared memory as leave room for a whole warp. A launch begins by
// loading their levels, so it has to fill at least twice as many to be worth it.
TilePlan choose_short_moves(const Geometry& geometry, u64 most_levels) {
  constexpr u64 kLeastLevels = 32;
  constexpr u32 kSharedGroups = kMostSharedBytes / sizeof(WordGroup);
  const std::vector<Geometry::Move>& moves = geometry.moves;
  const auto plan_for = [&](u32 count) {
    const u64 levels = count == moves.size() ? most_levels : moves[count].levels;
    return TilePlan{.levels = static_cast<u32>(lesser(levels, most_levels)),
                    .depth = static_cast<u32>(count == 0 ? 1 : moves[count - 1].levels + 1),
                    .passes = geometry.tested_planes(),
                    .short_moves = count};
  };
  const auto is_long = [&](auto move) { return move.rows >= 32 || 2 * move.levels > most_levels; };
  const auto most = static_cast<u32>(std::ranges::find_if(moves, is_long) - moves.begin());
  for (u32 count = most; count > 0; --count) {
    TilePlan plan = plan_for(count);
    const u32 room = kSharedGroups / plan.passes / plan.depth;
    if (room <= kWarp || plan.levels < greater<u64>(2 * plan.depth, kLeastLevels)) continue;
    plan.shared = true;
    if (room <= kMostThreads) plan.threads = kWarp;
    return plan;
  }
  return plan_for(most);
}

}  // namespace

LevelKernel general_kernel(const Geometry& geometry, TableTiling tiling) {
  // A display's watchdog ends a launch after some seconds. So the work of one thread and that of a
  // whole launch are both bounded, in reads of one move's options for one word and plane.
  constexpr u64 kMostReadsByAThread = u64{1} << 15;
  constexpr u64 kMostReadsInALaunch = u64{1} << 32;
  const u64 reads = greater<u64>(geometry.moves.size() * geometry.planes(), 1);
  const u64 most_levels = geometry.sizes.size() == 2 ? 480 : 1;
  TilePlan plan =
      choose_short_moves(geometry, std::clamp<u64>(kMostReadsByAThread / reads, 1, most_levels));
  // Without short moves there is no overlap to test, and tiles of less than a warp would be slow.
  const u32 least_threads = plan.short_moves == 0 ? kWarp : 4;
  if (tiling.tile_threads != 0)
    plan.threads = std::clamp(tiling.tile_threads, least_threads, plan.threads);
  if (tiling.slab_levels != 0) plan.levels = lesser(tiling.slab_levels, plan.levels);
  for (; plan.short_moves != 0; plan.levels /= 2) {
    // A chain of short moves through n levels goes back at most n + 31 rows.
    plan.overlap = (plan.levels + 31) / (32 * kWords) + 1;
    if (4 * plan.overlap <= plan.threads) break;
  }
  // Blocks do not depend on each other, so a launch may take any number of them. Tests take few.
  const u64 most_blocks =
      tiling.tile_threads != 0
          ? u64{2} * tiling.tile_threads
          : divide_up(kMostReadsInALaunch, reads * plan.levels * plan.threads * kWords);
  const u32 owned = plan.threads - plan.overlap;
  const auto blocks = [=](u64 groups) { return lesser(divide_up(groups, owned), most_blocks); };
  const auto kernel = geometry.grundy ? (plan.shared ? NIMBIT_KERNEL(fill_tile<true, true>)
                                                     : NIMBIT_KERNEL(fill_tile<true, false>))
                                      : (plan.shared ? NIMBIT_KERNEL(fill_tile<false, true>)
                                                     : NIMBIT_KERNEL(fill_tile<false, false>));
  const auto fill = [=](Stream& stream, const BandView& band, LaunchLevels levels, u64 words) {
    const auto group_of = [&](u64 offset) {
      const u64 word = band.first_word + static_cast<u64>(levels.first_word) + offset;
      return word / band.line_words * divide_up(band.line_words, kWords) +
             word % band.line_words / kWords;
    };
    for (u64 group = group_of(0), end = group_of(words - 1) + 1; group < end;
         group += most_blocks * owned) {
      const Grid grid{.blocks = blocks(end - group),
                      .threads = static_cast<u32>(round_up(plan.threads, kWarp)),
                      .shared_words = plan.shared ? plan.history_words() : 0};
      launch(stream, grid, kernel, band, plan, levels, static_cast<i64>(group));
    }
  };
  // A band may begin and end in the middle of a group.
  const auto scratch_words = [=](u64 words) {
    return plan.shared ? 0 : blocks(words / kWords + 2) * plan.history_words();
  };
  return {.levels = plan.levels, .fill = fill, .scratch_words = scratch_words};
}

}  // namespace nimbit::cuda
