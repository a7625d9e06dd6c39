// Lattice games as users write them: "(1,0) (0,1) (-1,1)", or fink.
#pragma once

#include <optional>
#include <string_view>

#include "host/lattice/vectors.hpp"

namespace nimbit::lattice {

// Returns none unless the text is "fink", or has a negative entry or more than 8 dimensions. Throws
// a Refusal that names the cause for bad text.
std::optional<std::vector<Vec>> parse_rules(std::string_view text);

// Reads a list such as "(0,0) (1,0)". A single position may also be written 0,0.
std::vector<Vec> parse_defeated(std::string_view text, std::size_t dimensions);

}  // namespace nimbit::lattice
