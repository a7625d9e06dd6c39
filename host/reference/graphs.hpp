// Counts connected non-crossing graphs on points of a circle, by trying every set of edges.
#pragma once

#include <cstdint>
#include <vector>

namespace nimbit::reference {

inline constexpr int kMostListedPoints = 11;

// Counts the graphs that a 1/order turn maps to themselves, by number of edges up to 2n - 3.
std::vector<std::uint64_t> list_fixed_graphs(int points, int order);

}  // namespace nimbit::reference
