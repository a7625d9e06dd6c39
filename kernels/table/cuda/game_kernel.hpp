// The machine code of the kernel that is compiled for one game.
#pragma once

#include <string>

#include "kernels/device/nvrtc.hpp"
#include "kernels/table/geometry.hpp"

namespace nimbit::cuda {

struct GameCode {
  std::string machine_code;
  u32 words;  // that each lane holds of a level
};

// Takes as many words as fit the registers. The game has to suit the kernel: see game_tile_rows().
// Throws KernelError if compiling fails or is cancelled.
GameCode compile_game(const Geometry& geometry, int architecture, const Cancelled& cancelled = {});

}  // namespace nimbit::cuda
