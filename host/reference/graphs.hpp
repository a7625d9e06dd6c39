// Connected graphs on points of a circle with no crossing edges, found by trying every set of
// edges.
#pragma once

#include <cstdint>
#include <vector>

namespace nimbit::reference {

inline constexpr int kMostListedPoints = 11;

// By their number of edges, up to 2n - 3: those that a turn of this order maps to themselves.
std::vector<std::uint64_t> list_fixed_graphs(int points, int order);

}  // namespace nimbit::reference
