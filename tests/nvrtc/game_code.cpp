// Writes the machine code of the kernel that NVRTC compiles for a game. It needs no device.
// Usage: game_code FILE ARCHITECTURE GAME [--grundy]. It prints the number of words that a lane
// fills in one turn of the main loop.
#include <fmt/format.h>
#include <fmt/os.h>

#include "host/games/rules/notation.hpp"
#include "kernels/table/engine.hpp"

int main(int argc, char** argv) try {
  using namespace nimbit;
  constexpr u64 kSide = 1 << 20;
  if (argc < 4) throw std::runtime_error("usage: game_code FILE ARCHITECTURE GAME [--grundy]");
  const Geometry geometry({{kSide, kSide}, parse_game(argv[3]).moves, argc > 4});
  const cuda::GameCode code = cuda::compile_game(geometry, std::stoi(argv[2]));
  fmt::output_file(argv[1]).print("{}", code.machine_code);
  fmt::print("{}\n", code.words * (geometry.depth - 1));
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 2;
}
