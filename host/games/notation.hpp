// Move sets as users write them: 1,3,4 or "(2,1) (k,0)" or squares or @FILE.
#pragma once

#include <string_view>
#include <vector>

#include "host/games/move_set.hpp"

namespace nimbit {

// Bad text is a Refusal that names the cause.
MoveSet parse_game(std::string_view text);

// One number stands for a square or a cube.
std::vector<u64> parse_box(std::string_view text, std::size_t dimensions);

}  // namespace nimbit
