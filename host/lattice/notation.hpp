// Lattice games as users write them: "(1,0) (0,1) (-1,1)", or fink.
#pragma once

#include <optional>
#include <string_view>

#include "host/lattice/vectors.hpp"

namespace nimbit::lattice {

// None unless it is fink, or has a negative entry or more than 8 dimensions.
// Bad text is a Refusal that names the cause.
std::optional<std::vector<Vec>> parse_rules(std::string_view text);

// "(0,0) (1,0)", or for one position also 0,0.
std::vector<Vec> parse_defeated(std::string_view text, std::size_t dimensions);

}  // namespace nimbit::lattice
