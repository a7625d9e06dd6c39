#include "host/games/sectors/strata.hpp"

#include <algorithm>
#include <map>

#include "host/games/sectors/proof.hpp"

namespace nimbit::sectors {
namespace {

using lattice::Stratum;

// The most points that are looked at, of which the P-positions become offsets.
constexpr double kMostPoints = 8 * kMostOffsets;

// The points whose offset from `wall` is at least `low` and below `high`, and that lie in the first
// `repeat` steps along the wall from the line on which `level` equals `start`.
struct Parallelogram {
  Point wall;
  i64 low;
  i64 high;
  Point level;  // the linear form level.x * x + level.y * y, which is positive on the wall
  i64 start;
  i64 repeat;
  std::vector<Vec> generators;

  [[nodiscard]] double points() const {
    return static_cast<double>(high - low) * static_cast<double>(repeat);
  }
};

std::vector<Parallelogram> parallelograms(const Description& description) {
  constexpr Point kSum{1, 1};
  const i64 core = description.core;
  std::vector<Parallelogram> all;
  all.reserve(3 * description.strips.size());
  for (const auto& [wall, low, high, repeat, cells] : description.strips)
    all.push_back({wall, low, high, kSum, core, repeat, {{repeat * wall.x, repeat * wall.y}}});
  for (std::size_t i = 0; i < description.patterns.size(); ++i) {
    const Strip& lower = description.strips[i];
    const Strip& upper = description.strips[i + 1];
    // Each divides the repeat of its strip, so the entries of u and v are at most 2^30.
    const i64 along_lower = description.patterns[i].lattice.least_multiple(lower.wall);
    const i64 along_upper = description.patterns[i].lattice.least_multiple(upper.wall);
    const Point u = along_lower * lower.wall;
    const Point v = along_upper * upper.wall;
    // The apex of the cone is where the lower strip leaves the core. Points with an offset from the
    // upper wall that is below this one belong to the cone, and the others to the fringe.
    const auto spread = static_cast<i64>(offset(lower.wall, upper.wall));
    const i64 apex = -divide_down(spread * core - upper.wall.sum() * lower.high, lower.wall.sum());
    const Point below_upper{upper.wall.y, -upper.wall.x};
    all.push_back({lower.wall,
                   lower.high,
                   lower.high + along_upper * spread,
                   below_upper,
                   1 - apex,
                   along_lower,
                   {{u.x, u.y}, {v.x, v.y}}});
    all.push_back({upper.wall, apex, upper.low, kSum, core, along_upper, {{v.x, v.y}}});
  }
  return all;
}

// A point whose offset from the wall is 1.
Point step_across(Point wall) {
  mpz_class common;
  mpz_class x;
  mpz_class y;
  mpz_gcdext(common.get_mpz_t(), y.get_mpz_t(), x.get_mpz_t(), mpz_class(wall.x).get_mpz_t(),
             mpz_class(-wall.y).get_mpz_t());
  return {x.get_si(), y.get_si()};
}

// The points with one offset from the wall lie on a line, one wall apart. A step across leads to
// the next line, and steps along the wall to its first point.
template <class Visit>
void for_each_point(const Parallelogram& area, Visit visit) {
  const auto level = [&](Point p) { return i128{area.level.x} * p.x + i128{area.level.y} * p.y; };
  const i128 rise = level(area.wall);
  const auto first_on_line = [&](Point p) {
    const i128 past = level(p) - area.start;
    return p - static_cast<i64>(past / rise - (past % rise < 0 ? 1 : 0)) * area.wall;
  };
  const Point across = step_across(area.wall);
  Point first = area.low * across;
  for (i64 line = area.low; line < area.high; ++line, first = first + across) {
    first = first_on_line(first);
    for (i64 step = 0; step < area.repeat; ++step) visit(first + step * area.wall);
  }
}

void check(const std::vector<Stratum>& strata, const FiniteRules& rules, i64 core,
           const Deadline& deadline) {
  constexpr i64 kPastCore = 141;
  const i64 side = core + kPastCore;
  std::vector<bool> is_p(static_cast<std::size_t>(side * side));
  fill_antidiagonals(rules, 0, 2 * side, deadline, [&](i64 sum, std::span<const Value> values) {
    for (i64 y = greater<i64>(sum - side + 1, 0); y <= lesser(sum, side - 1); ++y) {
      is_p[static_cast<std::size_t>((sum - y) * side + y)] =
          values[static_cast<std::size_t>(y)] == 0;
    }
  });
  check_strata(strata, {side, side},
               [&](const Vec& x) { return is_p[static_cast<std::size_t>(x[0] * side + x[1])]; });
}

}  // namespace

std::optional<std::vector<Stratum>> stratify(const FiniteRules& rules,
                                             const Description& description,
                                             const Deadline& deadline) {
  const std::vector<Parallelogram> areas = parallelograms(description);
  double points = static_cast<double>(description.core * description.core) / 2;
  for (const Parallelogram& area : areas) points += area.points();
  if (points > kMostPoints) return std::nullopt;
  lattice::Offsets offsets_of;
  std::size_t count = 0;
  const auto add = [&](std::vector<Vec>& offsets, Point p, Value value) {
    deadline.tick();
    if (value == 0 && ++count <= kMostOffsets) offsets.push_back({p.x, p.y});
  };
  fill_antidiagonals(rules, 0, description.core, deadline,
                     [&, &offsets = offsets_of[{}]](i64 sum, std::span<const Value> values) {
                       for (Point p{sum, 0}; p.x >= 0; --p.x, ++p.y)
                         add(offsets, p, values[static_cast<std::size_t>(p.y)]);
                     });
  for (const Parallelogram& area : areas) {
    std::vector<Vec>& offsets = offsets_of[area.generators];
    for_each_point(area, [&](Point p) { add(offsets, p, description.at(p)); });
  }
  if (count > kMostOffsets) return std::nullopt;
  std::vector<Stratum> strata = lattice::as_strata(std::move(offsets_of));
  check(strata, rules, description.core, deadline);
  return strata;
}

}  // namespace nimbit::sectors
