// Move sets as users write them: 1,3,4 or "(2,1) (k,0)" or squares or @FILE.
#pragma once

#include <string_view>
#include <vector>

#include "host/base/errors.hpp"
#include "host/subtraction/rules/move_set.hpp"

namespace nimbit {

// Bad text is a Refusal that names the cause, and text that is easily misread gets a warning. With
// `others_known`, the caller takes the other kinds of game too, and the Refusal lists their names.
MoveSet parse_game(std::string_view text, const Warn& warn = ignore_warning,
                   bool others_known = false);

// One number stands for a square or a cube.
LongPoint parse_long_box(std::string_view text, std::size_t dimensions, const mpz_class& longest);

// The same, for a box that is to be filled.
inline std::vector<u64> parse_box(std::string_view text, std::size_t dimensions) {
  return short_sides(parse_long_box(text, dimensions, kMostCells));
}

}  // namespace nimbit
