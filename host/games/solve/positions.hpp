// Positions as users write them: 17, 10^100, "(3,5)", 3,5, or @FILE with one on each line.
#pragma once

#include "host/games/solve/method.hpp"

namespace nimbit::solver {

// Returns the sum of all the positions that the words name. Throws a Refusal that names the cause
// for bad text.
Sum parse_positions(const std::vector<std::string>& words, std::size_t dimensions);

// Whether each word is a number, rather than a vector or a file.
bool are_single_heaps(const std::vector<std::string>& words);

}  // namespace nimbit::solver
