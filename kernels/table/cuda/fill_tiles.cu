// The tile kernel, for two dimensions: a block keeps its tile's latest levels in shared memory.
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

// With fewer levels in a launch, the ring kernel is as fast.
constexpr u32 kLeastLevels = 32;

// Up to this many moves, their number is compiled in, and all their loads are in flight at once.
constexpr u32 kFewMoves = 8;

template <bool kGrundy, u32 kMoves>
__global__ void __launch_bounds__(kMostThreads, 1) fill_tile(BandView band, TileLaunch launch) {
  // A block is a whole number of warps. The spare threads only join the barriers and the totals.
  const bool working = threadIdx.x < launch.plan.threads;
  TileThread<kGrundy, kMoves> thread(band, launch);
  if (working) thread.load_earlier_levels();
  u32 slot = 0;
  for (u32 step = 0; step < launch.levels.count; ++step) {
    __syncthreads();
    if (working) thread.fill(step, slot);
    slot += kSlotBytes;
    if (slot == launch.plan.depth * kSlotBytes) slot = 0;
  }
  thread.publish_totals();
}

using TileKernel = Kernel<BandView, TileLaunch>;

template <u32 kMoves = kFewMoves>
TileKernel kernel_for(bool grundy, u32 moves) {
  if constexpr (kMoves > 1) {
    if (moves != kMoves)
      return kernel_for < kMoves == 2 ? kAnyShortMoves : kMoves - 1 > (grundy, moves);
  }
  return grundy ? NIMBIT_KERNEL(fill_tile<true, kMoves>) : NIMBIT_KERNEL(fill_tile<false, kMoves>);
}

// Keeps as many of the moves in shared memory as leave room for a whole warp. A launch begins by
// loading those levels, so it has to fill at least twice as many to be worth it.
std::optional<TilePlan> choose_short_moves(const std::vector<Geometry::Move>& by_length,
                                           u32 passes) {
  constexpr u32 kSharedWords = kMostSharedBytes / sizeof(u32);
  const auto tall = std::ranges::find_if(by_length, [](auto move) { return move.rows >= 32; });
  for (auto count = static_cast<u32>(tall - by_length.begin() + 1); count-- > 0;) {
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
  return std::nullopt;
}

void fill_tiles(const TilePlan& plan, Stream& stream, const BandView& band, LaunchLevels levels,
                u64 words) {
  // No thread may have words of both the halo and the band.
  const i64 spare = levels.first_word % kWordsEach;
  levels.first_word -= spare;
  const u64 owned = u64{plan.threads - overlap_threads(plan.levels)} * kWordsEach;
  const Grid grid{divide_up(words + static_cast<u64>(spare), owned),
                  static_cast<u32>(round_up(plan.threads, kWarp)),
                  plan.threads * shared_words_each(plan.passes, plan.depth)};
  const TileKernel with_long = band.grundy ? NIMBIT_KERNEL(fill_tile<true, kAnyMoves>)
                                           : NIMBIT_KERNEL(fill_tile<false, kAnyMoves>);
  launch(stream, grid,
         plan.short_moves < plan.move_count ? with_long : kernel_for(band.grundy, plan.move_count),
         band, TileLaunch{plan, levels});
}

}  // namespace

std::optional<LevelKernel> tile_kernel(const Geometry& geometry, TableTiling tiling) {
  if (geometry.sizes.size() != 2 || geometry.moves.size() > kMostTileMoves ||
      geometry.depth > kMaxU32) {
    return std::nullopt;
  }
  std::vector<Geometry::Move> moves = geometry.moves;
  std::ranges::sort(moves, {}, &Geometry::Move::levels);
  const auto chosen = choose_short_moves(moves, geometry.tested_planes());
  if (!chosen) return std::nullopt;
  TilePlan plan = *chosen;
  if (tiling.tile_threads != 0)
    plan.threads = std::clamp(tiling.tile_threads, kLeastThreads, plan.threads);
  if (tiling.slab_levels != 0) plan.levels = lesser(tiling.slab_levels, plan.levels);
  while (4 * overlap_threads(plan.levels) > plan.threads) plan.levels /= 2;
  plan.playable = playable_cells(geometry);
  for (const Geometry::Move& move : moves) {
    const u32 back =
        static_cast<u32>(move.levels) * (plan.move_count < plan.short_moves ? kSlotBytes : 1);
    plan.moves[plan.move_count++] = {back, plan.depth * kSlotBytes - back,
                                     static_cast<u32>(move.rows)};
  }
  return LevelKernel{plan.levels, std::bind_front(fill_tiles, plan)};
}

}  // namespace nimbit::cuda
