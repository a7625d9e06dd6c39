// The source that NVRTC compiles for a game.
#pragma once

#include <string>

#include "kernels/table/geometry.hpp"

namespace nimbit::cuda {

// The game has to suit the kernel: see game_tile_rows().
std::string game_source(const Geometry& geometry);

}  // namespace nimbit::cuda
