// The names of the statistics.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/orbit/statistics.hpp"

namespace nimbit {

std::string name_of(Stat stat);

// A Refusal for any other name, and unless `of_orbits`, for one that only orbits have.
Stat parse_stat(std::string_view name, bool of_orbits);

std::vector<Stat> parse_stats(std::string_view text);  // such as "period,term:5"

}  // namespace nimbit
