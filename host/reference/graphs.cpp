#include "host/reference/graphs.hpp"

#include <algorithm>
#include <utility>

namespace nimbit::reference {
namespace {

using Edge = std::pair<int, int>;  // ascending

struct Lister {
  int points;
  std::vector<std::vector<Edge>> orbits{};
  std::vector<Edge> chosen{};
  std::vector<std::uint64_t> counts{};

  [[nodiscard]] bool crosses(Edge edge) const {
    return std::ranges::any_of(chosen, [&](Edge other) {
      const auto [low, high] = std::minmax(edge, other);
      return low.first < high.first && high.first < low.second && low.second < high.second;
    });
  }

  [[nodiscard]] bool is_connected() const {
    unsigned reached = 1;
    for (unsigned before = 0; before != reached;) {
      before = reached;
      for (const auto& [a, b] : chosen) {
        const unsigned ends = 1U << a | 1U << b;
        if ((reached & ends) != 0) reached |= ends;
      }
    }
    return reached + 1 == 1U << points;
  }

  // Counts the chosen graph, and all that add orbits from `first` on.
  void extend(std::size_t first) {
    if (is_connected()) ++counts.at(chosen.size());
    const std::size_t size = chosen.size();
    for (std::size_t orbit = first; orbit < orbits.size(); ++orbit) {
      for (const Edge& edge : orbits[orbit]) {
        if (crosses(edge)) break;
        chosen.push_back(edge);
      }
      if (chosen.size() == size + orbits[orbit].size()) extend(orbit + 1);
      chosen.resize(size);
    }
  }
};

}  // namespace

std::vector<std::uint64_t> list_fixed_graphs(int points, int order) {
  Lister lister{points};
  for (int a = 0; a < points; ++a) {
    for (int b = a + 1; b < points; ++b) {
      std::vector<Edge> orbit;
      for (int turn = 0; turn < points; turn += points / order) {
        const Edge turned = std::minmax({(a + turn) % points, (b + turn) % points});
        if (std::ranges::count(orbit, turned) == 0) orbit.push_back(turned);
      }
      if (std::ranges::min(orbit) == Edge{a, b}) lister.orbits.push_back(orbit);
    }
  }
  lister.counts.resize(2 * static_cast<std::size_t>(points) - 2);
  lister.extend(0);
  return lister.counts;
}

}  // namespace nimbit::reference
