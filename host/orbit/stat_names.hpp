// The names of the statistics.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/orbit/statistics.hpp"

namespace nimbit {

std::string name_of(Stat stat);

// Reads a list such as "period,term:5".
std::vector<Stat> parse_stats(std::string_view text, bool of_orbits = true);

}  // namespace nimbit
