// Positions as users write them: 17, 10^100, "(3,5)", 3,5, or @FILE with one on each line.
#pragma once

#include "host/base/errors.hpp"
#include "host/solve/method.hpp"

namespace nimbit::solver {

// The sum of all that the words name. Bad text is a Refusal that names the cause, and text
// that is easily misread gets a warning.
Sum parse_positions(const std::vector<std::string>& words, std::size_t dimensions,
                    const Warn& warn = ignore_warning);

// Whether each is a number, rather than a vector or a file.
bool are_single_heaps(const std::vector<std::string>& words);

}  // namespace nimbit::solver
