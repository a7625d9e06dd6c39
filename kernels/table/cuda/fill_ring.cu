// The ring kernel, which takes any game: a thread fills one word, and reads its options from the
// band's ring in global memory. In three dimensions or more a level is a whole hyperplane, which is
// work enough for a launch. In two, a launch fills many levels, and a block keeps the new levels of
// its overlap in scratch memory of its own. Options from before the launch are right in every row,
// so the overlap is as many rows as the launch has levels, however long the moves are.
#include <algorithm>

#include "kernels/table/cuda/band_kernels.cuh"

namespace nimbit::cuda {
namespace {

constexpr u32 kMostRingLaunchLevels = 128;

// A display's watchdog ends a launch after some seconds. So the work of one thread and that of a
// whole launch are both bounded, in reads of one move's options for one word and plane.
constexpr u64 kMostReadsByAThread = u64{1} << 15;
constexpr u64 kMostReadsInALaunch = u64{1} << 31;

struct RingPlan {
  u32 threads;
  u32 levels;
  u32 overlap;  // in words

  [[nodiscard]] u64 blocks(u64 words) const { return divide_up(words, threads - overlap); }
};

class RingThread {
 public:
  __device__ RingThread(const BandView& band, const RingPlan& plan, const LaunchLevels& levels)
      : band_(band),
        plan_(plan),
        levels_(levels),
        first_owned_(levels.first_word + i64{blockIdx.x} * (plan.threads - plan.overlap)),
        word_(first_owned_ + threadIdx.x - plan.overlap),
        place_(band.place_of(word_)) {}

  __device__ void fill(u32 step) {
    if (word_ < 0 || word_ >= band_.words) return;
    const u64 level = levels_.first + step;
    u32 open = band_.cells_at(place_, level);
    for (u32 plane = 0; plane < band_.planes; ++plane) {
      u32 taken = plane == 0 ? band_.playable_at(place_, level, open) : open;
      if (taken != 0) taken &= ~options_in(step, plane);
      open &= ~taken;
      if (word_ < first_owned_) {
        overlap_word(step, plane, word_) = taken;
        continue;
      }
      band_.ring_word(slot_of(step, 0), plane, word_) = taken;
      band_.hand_on(level, plane, word_, taken);
      if (plane == 0) p_positions_ += count_ones(taken);
      sum_ += AtomicWord{plane} * count_ones(taken);
      if (taken != 0) max_ = greater(max_, plane);
    }
  }

  // Every lane of the warp has to call this.
  __device__ void publish_totals() const { band_.add_totals(p_positions_, sum_, max_); }

 private:
  [[nodiscard]] __device__ u32 slot_of(u32 step, u32 back) const {
    const u32 slot = levels_.first_slot + step +
                     (levels_.first_slot + step < back ? band_.ring_levels : 0) - back;
    return lesser(slot, slot - band_.ring_levels);
  }

  [[nodiscard]] __device__ u32& overlap_word(u32 step, u32 plane, i64 word) const {
    const u64 row = (u64{blockIdx.x} * plan_.levels + step) * band_.planes + plane;
    return band_.scratch[(row + 1) * plan_.overlap - static_cast<u64>(first_owned_ - word)];
  }

  // A word of the level that lies `back` levels before this step's.
  [[nodiscard]] __device__ u32 option_word(u32 step, u32 back, u32 plane, i64 word) const {
    if (word < 0 || back > step || word >= first_owned_)
      return band_.earlier_word(levels_.first + step - back, slot_of(step, back), plane, word);
    return word + plan_.overlap < first_owned_ ? 0 : overlap_word(step - back, plane, word);
  }

  // The cells of the thread's word that have an option in this plane.
  [[nodiscard]] __device__ u32 options_in(u32 step, u32 plane) const {
    u32 seen = 0;
    for (u64 i = 0; i < band_.moves.size(); ++i) {
      const WordMove& move = band_.moves[i];
      if (!band_.serves_line(move, place_)) continue;
      const auto source = [&](i64 before) -> u32 {
        // A word before the start of the line would belong to another line.
        if (place_.row / 32 < move.line_rows / 32 + before) return 0;
        return option_word(step, move.levels, plane, word_ - move.words - before);
      };
      const auto shift = static_cast<u32>(move.line_rows % 32);
      seen |= __funnelshift_l(shift == 0 ? 0 : source(1), source(0), shift);
    }
    return seen;
  }

  const BandView& band_;
  const RingPlan& plan_;
  const LaunchLevels& levels_;
  i64 first_owned_;  // the block's first word after its overlap
  i64 word_;
  WordPlace place_;
  u32 p_positions_ = 0;
  AtomicWord sum_ = 0;
  u32 max_ = 0;
};

__global__ void fill_ring(BandView band, RingPlan plan, LaunchLevels levels) {
  RingThread thread(band, plan, levels);
  for (u32 step = 0; step < levels.count; ++step) {
    if (step > 0) __syncthreads();
    thread.fill(step);
  }
  thread.publish_totals();
}

}  // namespace

LevelKernel ring_kernel(const Geometry& geometry, TableTiling tiling) {
  RingPlan plan{
      .threads = tiling.tile_threads == 0 ? kItemThreads : kWarp, .levels = 1, .overlap = 0};
  const u64 reads = greater<u64>(geometry.moves.size() * geometry.planes(), 1);
  if (geometry.sizes.size() == 2) {
    plan.levels =
        static_cast<u32>(std::clamp<u64>(kMostReadsByAThread / reads, 1, kMostRingLaunchLevels));
    if (tiling.slab_levels != 0) plan.levels = lesser(tiling.slab_levels, plan.levels);
    plan.overlap = static_cast<u32>(divide_up(plan.levels - 1, 32));
  }
  // Blocks do not depend on each other, so a launch may take any number of them. Tests take few.
  const u64 most_blocks = tiling.tile_threads != 0
                              ? u64{2} * tiling.tile_threads
                              : divide_up(kMostReadsInALaunch, reads * plan.levels * plan.threads);
  const u64 most_words = most_blocks * (plan.threads - plan.overlap);
  const auto fill = [=](Stream& stream, const BandView& band, LaunchLevels levels, u64 words) {
    for (u64 done = 0; done < words; done += most_words) {
      const Grid grid{plan.blocks(lesser(words - done, most_words)), plan.threads};
      launch(stream, grid, NIMBIT_KERNEL(fill_ring), band, plan, levels);
      levels.first_word += static_cast<i64>(most_words);
    }
  };
  const u64 scratch_each = u64{plan.levels} * geometry.planes() * plan.overlap;
  return {plan.levels, fill,
          [=](u64 words) { return lesser(plan.blocks(words), most_blocks) * scratch_each; }};
}

}  // namespace nimbit::cuda
