// Writes the sm_90 machine code of the kernel that NVRTC compiles for a game. It needs no device.
// Usage: game_code FILE GAME [--grundy]. It prints the words in a lane and the levels in a round,
// which is one turn of the main loop, and exits with code 1 if the game does not suit the kernel.
#include <fmt/format.h>
#include <fmt/os.h>

#include "host/subtraction/rules/notation.hpp"
#include "kernels/device/nvrtc.hpp"
#include "kernels/table/cuda/game_kernel.hpp"
#include "kernels/table/engine.hpp"

int main(int argc, char** argv) try {
  using namespace nimbit;
  constexpr u64 kSide = 1 << 20;
  constexpr u64 kRowsForEachWord = 896;
  if (argc < 3) throw std::runtime_error("usage: game_code FILE GAME [--grundy]");
  const Geometry geometry({{kSide, kSide}, parse_game(argv[2], ignore_warning).moves, argc > 3});
  const u64 rows = cuda::game_tile_rows(geometry);
  if (rows == 0) return 1;
  fmt::output_file(argv[1]).print("{}", cuda::compile(cuda::game_source(geometry), 90));
  fmt::print("{} {}\n", rows / kRowsForEachWord, geometry.depth - 1);
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 2;
}
