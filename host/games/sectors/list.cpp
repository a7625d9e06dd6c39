#include "host/games/sectors/list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/games/sectors/guess.hpp"

namespace nimbit::sectors {
namespace {

Sector sector_of(Point from, Point to, const Pattern& pattern) {
  const auto [width, shift, height] = pattern.lattice;
  const i64 p_cells = std::ranges::count(pattern.cells, 0);
  const i64 common = std::gcd(p_cells, width * height);
  return {{from.x, from.y},
          {to.x, to.y},
          {{{width, 0}, {shift, height}}},
          fmt::format("{}/{}", p_cells / common, width * height / common)};
}

}  // namespace

std::vector<Sector> list_sectors(const Description& description) {
  const auto& strips = description.strips;
  std::vector<Sector> list;
  list.reserve(description.patterns.size());
  for (std::size_t i = 0; i < description.patterns.size(); ++i)
    list.push_back(sector_of(strips[i].ray, strips[i + 1].ray, description.patterns[i]));
  return list;
}

// The lattice may be finer than the periods. It is found by hashes, and so is compared cell by
// cell.
Sector only_sector(const lattice::Folding& folding, const Deadline& deadline) {
  const lattice::Strategy strategy = folding;
  const Sketch sketch = sketch_from_strategy(strategy, deadline);
  const Pattern& pattern = sketch.description.patterns.at(0);
  const Point corner{folding.thresholds[0], folding.thresholds[1]};
  const Point periods{folding.periods[0], folding.periods[1]};
  bool agrees =
      pattern.lattice.contains({periods.x, 0}) && pattern.lattice.contains({0, periods.y});
  for (Point p; agrees && p.x < periods.x; ++p.x) {
    for (p.y = 0; agrees && p.y < periods.y; ++p.y) {
      deadline.tick();
      agrees = pattern.at(corner + p) == sketch.table(corner + p);
    }
  }
  if (!agrees) throw Mismatch("the pattern of the only sector differs from the periodic strategy");
  return sector_of(kXAxis, kYAxis, pattern);
}

}  // namespace nimbit::sectors
