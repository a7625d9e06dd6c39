// The table kernel for two dimensions, where one level is too little work for a launch. A block
// keeps the latest levels of its tile of rows in shared memory, and fills many levels alone. It
// cannot see the new cells of the tile before it, so it also recomputes an overlap with that tile.
// Wrong values enter the overlap by about one row a level, and never reach the block's own rows.
#include <algorithm>
#include <vector>

#include "kernels/table/cuda/tile_thread.cuh"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {
namespace {

// Small blocks share a level out evenly among the multiprocessors.
constexpr u32 kMostThreads = 64;
constexpr u32 kLeastThreads = 4;
constexpr u32 kMostLevels = 480;

// With fewer levels in a launch, fill_level() is as fast.
constexpr u32 kLeastLevels = 32;

// Up to this many moves, their number is compiled in, and all their loads are in flight at once.
constexpr u32 kFewMoves = 8;

template <bool kGrundy, u32 kMoves>
__global__ void __launch_bounds__(kMostThreads) fill_tile(BandView band, TileLaunch launch) {
  // A block is a whole number of warps. The spare threads only join the barriers and the totals.
  const bool working = threadIdx.x < launch.plan.threads;
  TileThread<kGrundy, kMoves> thread(band, launch);
  if (working) thread.load_earlier_levels();
  u32 slot = 0;
  for (u32 step = 0; step < launch.levels; ++step) {
    __syncthreads();
    if (working) thread.fill(step, slot);
    slot += kSlotBytes;
    if (slot == launch.plan.depth * kSlotBytes) slot = 0;
  }
  thread.publish_totals();
}

using TileKernel = void (*)(BandView, TileLaunch);

template <u32 kMoves = kFewMoves>
TileKernel kernel_for(bool grundy, u32 moves) {
  if constexpr (kMoves > 1) {
    if (moves != kMoves)
      return kernel_for < kMoves == 2 ? kAnyShortMoves : kMoves - 1 > (grundy, moves);
  }
  return grundy ? fill_tile<true, kMoves> : fill_tile<false, kMoves>;
}

// Keeps as many of the moves in shared memory as leave room for a whole warp. A launch begins by
// loading those levels, so it has to fill at least twice as many to be worth it.
TilePlan choose_short_moves(const std::vector<Geometry::Move>& by_length, u32 passes) {
  constexpr u32 kSharedWords = kMostSharedBytes / sizeof(u32);
  for (auto count = static_cast<u32>(by_length.size() + 1); count-- > 0;) {
    const u64 depth = 1 + (count == 0 ? 0 : by_length[count - 1].levels);
    const u64 levels =
        count == by_length.size() ? kMostLevels : lesser<u64>(by_length[count].levels, kMostLevels);
    if (levels < greater<u64>(2 * depth, kLeastLevels)) continue;
    TilePlan plan;
    plan.threads =
        lesser(kSharedWords / shared_words_each(passes, static_cast<u32>(depth)), kMostThreads);
    plan.levels = static_cast<u32>(levels);
    plan.depth = static_cast<u32>(depth);
    plan.passes = passes;
    plan.short_moves = count;
    if (plan.threads >= kWarp) return plan;
  }
  return {};
}

}  // namespace

TilePlan plan_tiles(const Geometry& geometry, TableTiling tiling) {
  if (geometry.sizes.size() != 2 || geometry.halo_rows >= 32 ||
      geometry.moves.size() > kMostTileMoves || geometry.depth > kMaxU32) {
    return {};
  }
  std::vector<Geometry::Move> moves = geometry.moves;
  std::ranges::sort(moves, {}, &Geometry::Move::levels);
  TilePlan plan = choose_short_moves(moves, geometry.grundy ? geometry.planes() - 1 : 1);
  if (plan.threads == 0) return {};
  if (tiling.tile_threads != 0)
    plan.threads = std::clamp(tiling.tile_threads, kLeastThreads, plan.threads);
  if (tiling.slab_levels != 0) plan.levels = lesser(tiling.slab_levels, plan.levels);
  while (4 * overlap_threads(plan.levels) > plan.threads) plan.levels /= 2;
  plan.corner_levels = 32 + geometry.depth;
  if (geometry.misere) {
    plan.least_playable_row = 32;
    plan.least_playable_column = static_cast<i64>(geometry.columns);
  }
  for (const Geometry::Move& move : moves) {
    const u32 back =
        static_cast<u32>(move.levels) * (plan.move_count < plan.short_moves ? kSlotBytes : 1);
    plan.moves[plan.move_count++] = {back, plan.depth * kSlotBytes - back,
                                     static_cast<u32>(move.rows)};
    plan.least_playable_row = lesser(plan.least_playable_row, static_cast<i64>(move.rows));
    plan.least_playable_column = lesser(plan.least_playable_column, static_cast<i64>(move.columns));
  }
  return plan;
}

void fill_tiles(Stream& stream, const BandView& band, const TilePlan& plan, LevelRange levels,
                u64 keep_from) {
  // Only rows in (level - columns, level] have a cell in a level.
  const u64 first_row = minus_or_zero(levels.first + 1, static_cast<u64>(band.columns));
  const u64 first = minus_or_zero(first_row / 32, band.first_word) / kWordsEach * kWordsEach;
  const u64 end =
      std::min(divide_up(levels.end, 32) - band.first_word, static_cast<u64>(band.words));
  const u64 owned = u64{plan.threads - overlap_threads(plan.levels)} * kWordsEach;
  const TileLaunch tiles{.plan = plan,
                         .first_level = levels.first,
                         .levels = static_cast<u32>(levels.end - levels.first),
                         .first_slot = static_cast<u32>(levels.first % band.ring_levels),
                         .keep_from = static_cast<u32>(minus_or_zero(keep_from, levels.first)),
                         .first_word = static_cast<i64>(first)};
  const Grid grid{divide_up(end - first, owned), static_cast<u32>(round_up(plan.threads, kWarp)),
                  plan.threads * shared_words_each(plan.passes, plan.depth)};
  const TileKernel with_long =
      band.grundy ? fill_tile<true, kAnyMoves> : fill_tile<false, kAnyMoves>;
  launch(stream, grid,
         plan.short_moves < plan.move_count ? with_long : kernel_for(band.grundy, plan.move_count),
         band, tiles);
}

}  // namespace nimbit::cuda
