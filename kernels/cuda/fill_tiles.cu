// The table kernel for two dimensions and short moves. A block keeps the latest levels of its tile
// in shared memory and advances many levels alone. It cannot see its left neighbour's new cells,
// so it also computes an overlap there, which goes stale by at most one row a level.
#include <algorithm>

#include "kernels/cuda/band_kernels.cuh"

namespace nimbit::cuda {
namespace {

constexpr u32 kWordsEach = 4;  // consecutive words of one thread: five loads a move serve four
constexpr u32 kMostThreads = 256;
constexpr u32 kLeastThreads = 4;
constexpr u32 kMostMoves = 64;
constexpr u32 kMostLevels = 256;
constexpr u32 kSharedWords = 11 * 1024;

struct SharedTile {
  // [plane][level modulo depth][word of the thread][1 + thread]: no two lanes share a bank, and
  // the first entry stays 0 as the left neighbour of thread 0.
  u32 words[kSharedWords];
  u32 moves[kMostMoves];  // levels, then rows in the low five bits
};

// In whole threads. A chain of moves through n levels goes back at most n + 31 rows.
NIMBIT_HD u32 overlap_threads(u32 levels) { return (levels + 31) / (32 * kWordsEach) + 1; }

struct TileLaunch {
  TilePlan plan;
  u64 first_level;
  u32 levels;
  u32 first_slot;  // in the band's ring
  u32 keep_from;   // counted from first_level
  i64 first_word;  // that the first block owns
};

// Words that a thread keeps in registers. Loops over them are unrolled.
struct Words {
  u32 at[kWordsEach];
};

class TileThread {
 public:
  __device__ TileThread(const BandView& band, const TileLaunch& launch, SharedTile& shared)
      : band_(band), launch_(launch), shared_(shared), pitch_(launch.plan.threads + 1) {
    const u32 overlap = overlap_threads(launch.plan.levels);
    const i64 thread = i64{blockIdx.x} * (launch.plan.threads - overlap) + threadIdx.x - overlap;
    word_ = launch.first_word + thread * kWordsEach;
    owner_ = threadIdx.x >= overlap;
    // Away from every edge of the band and of the box, each cell exists and has every move.
    const i64 row = place(0).row;
    const auto level = static_cast<i64>(launch.first_level);
    inside_ = word_ >= 0 && word_ + kWordsEach < band.words && row >= 32 &&
              level - row - 32 * kWordsEach >= launch.plan.depth &&
              level + launch.levels - row <= band.columns;
  }

  __device__ void load_earlier_levels() {
    for (u32 back = 1; back < launch_.plan.depth; ++back) {
      const u64 level = launch_.first_level - back;
      const u32 slot = (launch_.first_slot + band_.ring_levels - back) % band_.ring_levels;
      for (u32 plane = 0; plane < band_.planes; ++plane) {
        NIMBIT_UNROLL
        for (u32 j = 0; j < kWordsEach; ++j) {
          u32 bits = 0;
          // The ring holds stale words wherever no cell exists.
          if (const u32 cells = back <= launch_.first_level ? cells_at(j, level) : 0; cells != 0) {
            bits = cells & (word_ + j < 0 ? band_.halo_word(level, plane, word_ + j)
                                          : band_.ring_word(slot, plane, word_ + j));
          }
          own(plane, launch_.plan.depth - back)[j * pitch_] = bits;
        }
      }
    }
  }

  __device__ void fill(u32 step, u32 slot, u32 ring_slot) {
    const u64 level = launch_.first_level + step;
    Words open{};
    Words taken{};
    NIMBIT_UNROLL
    for (u32 j = 0; j < kWordsEach; ++j) {
      open.at[j] = inside_ ? kAllLanes : cells_at(j, level);
      taken.at[j] = inside_ ? kAllLanes : band_.playable_at(place(j), level, open.at[j]);
    }
    for (u32 plane = 0; plane < band_.planes; ++plane) {
      strike_options(plane, slot, taken);
      if (!inside_) exchange_with_bands(level, plane, open, taken);
      u32 count = 0;
      NIMBIT_UNROLL
      for (u32 j = 0; j < kWordsEach; ++j) {
        own(plane, slot)[j * pitch_] = taken.at[j];
        const bool owned = owner_ && (inside_ || word_ + j < band_.words);
        if (owned && step >= launch_.keep_from) {
          band_.ring_word(ring_slot, plane, word_ + j) = taken.at[j];
        }
        count += owned ? count_ones(taken.at[j]) : 0;
        taken.at[j] = open.at[j] &= ~taken.at[j];
      }
      p_positions += plane == 0 ? count : 0;
      sum += plane * count;
      max = count != 0 ? greater(max, plane) : max;
    }
  }

  // One launch has too few cells in a thread to overflow these.
  u32 p_positions = 0;
  u32 sum = 0;
  u32 max = 0;

 private:
  [[nodiscard]] __device__ WordPlace place(u32 j) const {
    const i64 row = 32 * (static_cast<i64>(band_.first_word) + word_ + j);
    return {0, 0, row, row};
  }

  [[nodiscard]] __device__ u32 cells_at(u32 j, u64 level) const {
    return word_ + j < band_.words ? band_.cells_at(place(j), level) : 0;
  }

  [[nodiscard]] __device__ u32* own(u32 plane, u32 slot) const {
    return &shared_
                .words[(plane * launch_.plan.depth + slot) * kWordsEach * pitch_ + 1 + threadIdx.x];
  }

  __device__ void strike_options(u32 plane, u32 slot, Words& taken) const {
    const auto moves = static_cast<u32>(band_.moves.size());
    for (u32 i = 0; i < moves; ++i) {
      const u32 move = shared_.moves[i];
      const u32 levels = move / 32;
      const u32* source = own(plane, slot - levels + (slot < levels ? launch_.plan.depth : 0));
      u32 before = (source - 1)[(kWordsEach - 1) * pitch_];
      NIMBIT_UNROLL
      for (u32 j = 0; j < kWordsEach; ++j) {
        const u32 bits = source[j * pitch_];
        taken.at[j] &= ~__funnelshift_l(before, bits, move);
        before = bits;
      }
    }
  }

  __device__ void exchange_with_bands(u64 level, u32 plane, const Words& open, Words& taken) const {
    NIMBIT_UNROLL
    for (u32 j = 0; j < kWordsEach; ++j) {
      const i64 word = word_ + j;
      if (word < 0) {
        taken.at[j] = open.at[j] == 0 ? 0 : open.at[j] & band_.halo_word(level, plane, word);
      } else if (owner_ && word < band_.words) {
        band_.hand_on(level, plane, word, taken.at[j]);
      }
    }
  }

  const BandView& band_;
  const TileLaunch& launch_;
  SharedTile& shared_;
  u32 pitch_;
  i64 word_;  // the first of this thread's
  bool owner_;
  bool inside_;
};

__global__ void __launch_bounds__(kMostThreads) fill_tile(BandView band, TileLaunch launch) {
  auto& shared = shared_memory<SharedTile>();
  const TilePlan plan = launch.plan;
  for (u32 i = threadIdx.x; i < band.moves.size(); i += blockDim.x) {
    shared.moves[i] = 32 * band.moves[i].levels + static_cast<u32>(band.moves[i].line_rows);
  }
  for (u32 i = threadIdx.x; i < band.planes * plan.depth * kWordsEach; i += blockDim.x) {
    shared.words[i * (plan.threads + 1)] = 0;
  }
  // A block is whole warps; the spare threads only keep the barriers company.
  const bool working = threadIdx.x < plan.threads;
  TileThread thread(band, launch, shared);
  if (working) thread.load_earlier_levels();
  u32 slot = 0;
  u32 ring_slot = launch.first_slot;
  for (u32 step = 0; step < launch.levels; ++step) {
    __syncthreads();
    if (working) thread.fill(step, slot, ring_slot);
    if (++slot == plan.depth) slot = 0;
    if (++ring_slot == band.ring_levels) ring_slot = 0;
  }
  band.add_totals(thread.p_positions, thread.sum, thread.max);
}

}  // namespace

TilePlan plan_tiles(const Geometry& geometry, TableTiling tiling) {
  if (geometry.sizes.size() != 2 || geometry.halo_rows >= 32 ||
      geometry.moves.size() > kMostMoves) {
    return {};
  }
  const u64 fitting = kSharedWords / kWordsEach / geometry.planes() / geometry.depth;
  if (fitting < kLeastThreads + 1) return {};
  u32 threads = std::min(static_cast<u32>(fitting - 1), kMostThreads);
  if (tiling.tile_threads != 0) threads = std::clamp(tiling.tile_threads, kLeastThreads, threads);
  u32 levels = tiling.slab_levels != 0 ? std::min(tiling.slab_levels, kMostLevels) : kMostLevels;
  while (4 * overlap_threads(levels) > threads) levels /= 2;
  return {threads, levels, static_cast<u32>(geometry.depth)};
}

void fill_tiles(Stream& stream, const BandView& band, TilePlan plan, LevelRange levels,
                u64 keep_from) {
  // Only rows in (level - columns, level] have a cell in a level.
  const u64 first_row = minus_or_zero(levels.first + 1, static_cast<u64>(band.columns));
  const u64 first = minus_or_zero(first_row / 32, band.first_word);
  const u64 end =
      std::min(divide_up(levels.end, 32) - band.first_word, static_cast<u64>(band.words));
  const u64 owned = u64{plan.threads - overlap_threads(plan.levels)} * kWordsEach;
  const TileLaunch tiles{plan,
                         levels.first,
                         static_cast<u32>(levels.end - levels.first),
                         static_cast<u32>(levels.first % band.ring_levels),
                         static_cast<u32>(minus_or_zero(keep_from, levels.first)),
                         static_cast<i64>(first)};
  launch(stream, {divide_up(end - first, owned), static_cast<u32>(round_up(plan.threads, kWarp))},
         fill_tile, band, tiles);
}

}  // namespace nimbit::cuda
