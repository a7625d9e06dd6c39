#include "host/games/sectors/description.hpp"

#include <fmt/format.h>

#include <numeric>

namespace nimbit::sectors {

std::string describe(Point p) { return fmt::format("({},{})", p.x, p.y); }

i64 depth_of(const FiniteRules& rules) {
  i64 most = 0;
  for (const Vec& move : rules.moves) most = greater(most, as_point(move).sum());
  return most;
}

i64 reach_across(const FiniteRules& rules, Point wall) {
  i64 most = 0;
  for (const Vec& move : rules.moves)
    most = greater(most, std::abs(static_cast<i64>(offset(wall, as_point(move)))));
  return most;
}

// The first factor leads to a row that holds points of the lattice, and the second to one of them.
i64 Lattice::least_multiple(Point direction) const {
  const i64 to_row = height / std::gcd(height, direction.y);
  return to_row * (width / std::gcd(width, static_cast<i64>(cell(to_row * direction))));
}

Value Description::beside(std::size_t strip, Point p) const {
  const Strip& middle = strips[strip];
  const i128 across = offset(middle.wall, p);
  if (across < middle.low) return strip == 0 ? kOffBoard : patterns[strip - 1].at(p);
  if (across < middle.high) return middle.cells[middle.cell(p)];
  return strip == patterns.size() ? kOffBoard : patterns[strip].at(p);
}

Value Description::at(Point p) const {
  std::size_t strip = 0;
  while (strip < patterns.size() && offset(strips[strip].wall, p) >= strips[strip].high) ++strip;
  return beside(strip, p);
}

}  // namespace nimbit::sectors
