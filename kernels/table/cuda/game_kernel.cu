// Fits the kernel of game_tile.cuh to a game, has it compiled, and launches it.
#include <algorithm>
#include <array>
#include <memory>
#include <sstream>

#include "kernels/device/nvrtc.hpp"
#include "kernels/table/cuda/band_kernels.cuh"
#include "kernels/table/cuda/game_tile.cuh"

namespace nimbit::cuda {
namespace {

constexpr const char* kGameKernelName = "fill_game";
constexpr u32 kLeastWords = 2;
constexpr u32 kMostAges = 32;
constexpr u32 kOwnedGroups = 32 - kOverlapGroups;

// A thread may have 255 registers. Addresses, counts and words in flight need the others.
constexpr u32 kMostStateRegisters = 190;

u32 state_registers(const GameShape& shape) {
  const u32 masks = shape.grundy ? 4 : 2;
  return (shape.passes * shape.ages + masks) * shape.words + shape.passes;
}

// NVRTC takes 2 to 4 ms for each copy that it makes of the innermost loop, and far longer for each
// beyond some thousands.
constexpr u32 kMostCopies = 2500;

u32 unrolled_copies(const GameShape& shape) {
  return shape.passes * shape.ages * (shape.words + shape.reach) * shape.move_count;
}

// More words in a lane share the cost of a shuffle, so it takes as many as fit.
std::optional<GameShape> shape_of(const Geometry& geometry) {
  if (geometry.sizes.size() != 2 || geometry.has_many_moves() || geometry.moves.empty() ||
      geometry.moves.size() > kMostGameMoves || geometry.depth > kMostAges + 1 ||
      geometry.halo_rows >= 32) {
    return std::nullopt;
  }
  GameShape shape{.words = 8,
                  .ages = static_cast<u32>(geometry.depth - 1),
                  .reach = static_cast<u32>(geometry.halo_rows),
                  .passes = geometry.tested_planes(),
                  .grundy = geometry.grundy,
                  .move_count = 0,
                  .moves = {}};
  for (const Geometry::Move& move : geometry.moves)
    shape.moves[shape.move_count++] = {static_cast<u32>(move.rows), static_cast<u32>(move.levels)};
  for (; shape.words >= kLeastWords; shape.words /= 2) {
    if (state_registers(shape) <= kMostStateRegisters && unrolled_copies(shape) <= kMostCopies)
      return shape;
  }
  return std::nullopt;
}

std::string game_source(const GameShape& shape) {
  std::ostringstream text;
  text << R"(#include "kernels/table/cuda/game_tile.cuh"
using namespace nimbit::cuda;
using Game = FixedGame<GameShape{)";
  for (const u32 field :
       {shape.words, shape.ages, shape.reach, shape.passes, u32{shape.grundy}, shape.move_count}) {
    text << field << ", ";
  }
  text << "{";
  for (const auto [rows, levels] : std::span(shape.moves, shape.move_count))
    text << "{" << rows << ", " << levels << "}, ";
  text << R"(}}>;
extern "C" __global__ void __launch_bounds__(kWarp, 1) fill_game(BandView band, GameLaunch launch) {
  GameTile<Game>(Game(), band, launch).run();
})";
  return text.str();
}

}  // namespace

u64 game_tile_rows(const Geometry& geometry) {
  const auto shape = shape_of(geometry);
  return shape ? u64{32} * shape->words * kOwnedGroups : 0;
}

double game_compile_seconds(const Geometry& geometry) {
  constexpr double kSecondsToStart = 1;
  constexpr double kSecondsForACopy = 0.004;
  return kSecondsToStart + kSecondsForACopy * unrolled_copies(shape_of(geometry).value());
}

GameCode compile_game(const Geometry& geometry, int architecture, const Cancelled& cancelled) {
  // The count of registers in shape_of() is only a guess at what the compiler will need.
  for (GameShape shape = shape_of(geometry).value(); shape.words >= kLeastWords; shape.words /= 2) {
    if (auto code = compile(game_source(shape), architecture, cancelled))
      return {.machine_code = *std::move(code), .words = shape.words};
  }
  throw KernelError("the game's levels do not fit the registers");
}

void prepare_game_kernel(const Geometry& geometry, const Cancelled& cancelled) {
  const LoadedKernel trial(compile_game(geometry, architecture(), cancelled).machine_code,
                           kGameKernelName);
}

LevelKernel game_kernel(const Geometry& geometry, TableTiling tiling) {
  GameCode code = compile_game(geometry, architecture());
  const u32 words = code.words;
  const auto kernel = std::make_shared<LoadedKernel>(std::move(code.machine_code), kGameKernelName);
  const u32 groups = tiling.tile_threads == 0
                         ? kOwnedGroups
                         : std::clamp(4 * tiling.tile_threads / words, 1U, kOwnedGroups);
  // A chain of moves through n levels goes back at most n + 31 rows.
  const u32 levels = 32 * words * kOverlapGroups - 32;
  const auto fill = [=](Stream& stream, BandView band, const LaunchLevels& range, u64 band_words) {
    GameLaunch launch{.levels = range, .owned_groups = groups};
    std::array<void*, 2> arguments{&band, &launch};
    kernel->launch(stream, static_cast<u32>(divide_up(band_words, u64{groups} * words)), kWarp,
                   arguments);
  };
  return {tiling.slab_levels == 0 ? levels : std::min(tiling.slab_levels, levels), fill};
}

}  // namespace nimbit::cuda
