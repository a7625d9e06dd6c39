#include "host/games/lattice/strata.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <numeric>
#include <span>

#include "host/base/errors.hpp"

namespace nimbit::lattice {
namespace {

i64 dot(const Vec& a, const Vec& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), i64{0});
}

void add_folded(const Folding& folding, Offsets& strata, const Deadline& deadline) {
  const auto& [thresholds, periods, cells] = folding;
  auto cell = cells.begin();
  Vec x(periods.size());
  for (const Vec sizes = folding.sizes(); cell != cells.end(); ++cell, advance(x, sizes)) {
    deadline.tick();
    if (*cell == Outcome::kN) continue;
    std::vector<Vec> generators;
    for (std::size_t axis = 0; axis < x.size(); ++axis) {
      if (x[axis] >= thresholds[axis]) generators.emplace_back(x.size())[axis] = periods[axis];
    }
    strata[generators].push_back(x);
  }
}

// Returns an extreme direction in which the polygon is unbounded, or none if it is bounded.
std::optional<Vec> way_out(const std::vector<HalfSpace>& sides) {
  for (const HalfSpace& side : sides) {
    const i64 common = std::max<i64>(std::gcd(side.form[0], side.form[1]), 1);
    for (const i64 sign : {1, -1}) {
      Vec way{sign * side.form[1] / common, -sign * side.form[0] / common};
      if (!is_zero(way) && std::ranges::all_of(sides, [&](const HalfSpace& other) {
            return dot(other.form, way) >= 0;
          }))
        return way;
    }
  }
  return std::nullopt;
}

// Stepping back along an unbounded direction, each point reaches a last point in the polygon. The
// last points form strips along its sides, which have fewer such directions, so the recursion ends.
void add_polygon(std::vector<HalfSpace> sides, std::vector<Vec> generators, Offsets& strata,
                 const Deadline& deadline) {
  deadline.check();
  Polyhedron polygon(2);
  for (const HalfSpace& side : sides) polygon = polygon.cut(side);
  if (polygon.is_empty()) return;
  const std::optional<Vec> way = way_out(sides);
  if (!way) {
    std::ranges::sort(generators, std::greater{});
    for (const LongPoint& y : polygon.points())
      strata[generators].push_back({y[0].get_si(), y[1].get_si()});
    return;
  }
  generators.push_back(*way);
  for (std::size_t i = 0, count = sides.size(); i < count; ++i) {
    if (dot(sides[i].form, *way) == 0) continue;
    const HalfSpace stays = sides[i].before({-(*way)[0], -(*way)[1]});
    sides.push_back(stays.opposite());
    add_polygon(sides, generators, strata, deadline);
    sides.back() = stays;
  }
}

void add_pieces(const Pieces& pieces, Offsets& strata, const Deadline& deadline) {
  std::vector<Offsets> of_tree(pieces.trees.size());
  for (std::size_t tree = 0; tree < of_tree.size(); ++tree) {
    for (std::vector<HalfSpace>& sides : p_leaves(pieces.trees[tree])) {
      sides.insert(sides.end(), {{.form = {1, 0}, .constant = 0}, {.form = {0, 1}, .constant = 0}});
      add_polygon(sides, {}, of_tree[tree], deadline);
    }
  }
  const auto scaled = [&](const Vec& y, const Vec& residue) {
    return Vec{pieces.periods[0] * y[0] + residue[0], pieces.periods[1] * y[1] + residue[1]};
  };
  Vec residue(2);
  for (const i64 tree : pieces.tree_of) {
    for (const auto& [ways, points] : of_tree[static_cast<std::size_t>(tree)]) {
      std::vector<Vec> generators;
      for (const Vec& way : ways) generators.push_back(scaled(way, {0, 0}));
      for (const Vec& y : points) strata[generators].push_back(scaled(y, residue));
    }
    advance(residue, pieces.periods);
  }
}

void count_from(Vec x, std::span<const Vec> generators, const Vec& sizes,
                std::vector<u32>& counts) {
  while (std::ranges::equal(x, sizes, std::less{})) {
    if (generators.empty()) return static_cast<void>(++counts[cell_at(x, sizes)]);
    count_from(x, generators.subspan(1), sizes, counts);
    std::ranges::transform(x, generators[0], x.begin(), std::plus{});
  }
}

std::string monomial(const Vec& x) {
  std::vector<std::string> powers;
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    if (x[axis] == 1) powers.push_back(fmt::format("x{}", axis + 1));
    if (x[axis] > 1) powers.push_back(fmt::format("x{}^{}", axis + 1, x[axis]));
  }
  return powers.empty() ? "1" : fmt::to_string(fmt::join(powers, "*"));
}

// A long sum is bracketed in groups, since parsers go one level deeper for each term.
std::string sum_of(const std::vector<std::string>& terms, std::string_view plus) {
  constexpr std::size_t kGroup = 200;
  if (terms.size() <= kGroup) return terms.empty() ? "0" : fmt::to_string(fmt::join(terms, plus));
  std::vector<std::string> groups;
  for (std::size_t first = 0; first < terms.size(); first += kGroup) {
    const auto group = std::span(terms).subspan(first, std::min(kGroup, terms.size() - first));
    groups.push_back(fmt::format("({})", fmt::join(group, plus)));
  }
  return sum_of(groups, plus);
}

}  // namespace

std::vector<Stratum> as_strata(Offsets offsets) {
  std::vector<Stratum> all;
  for (auto& [generators, points] : offsets) {
    std::ranges::sort(points);
    if (!points.empty()) all.push_back({.offsets = std::move(points), .generators = generators});
  }
  std::ranges::stable_sort(all, {},
                           [](const Stratum& stratum) { return stratum.generators.size(); });
  return all;
}

std::optional<std::vector<Stratum>> stratify(const Strategy& strategy, const Deadline& deadline) {
  constexpr double kCheckedCells = 20'000;
  const std::optional<Folding> folding = as_folding(strategy);
  const std::size_t axes = (folding ? folding->periods : std::get<Pieces>(strategy).periods).size();
  if (!folding && axes != 2) return std::nullopt;
  Offsets offsets;
  if (folding) {
    add_folded(*folding, offsets, deadline);
  } else {
    add_pieces(std::get<Pieces>(strategy), offsets, deadline);
  }
  std::vector<Stratum> strata = as_strata(std::move(offsets));
  const i64 side = std::lround(std::pow(kCheckedCells, 1 / static_cast<double>(axes)));
  check_strata(strata, Vec(axes, std::max<i64>(2, side)),
               [&](const Vec& x) { return is_p_position(strategy, widen(x)); });
  return strata;
}

void check_strata(const std::vector<Stratum>& strata, const Vec& sizes,
                  const std::function<bool(const Vec&)>& is_p) {
  std::vector<u32> counts(cell_at(corner_of(sizes), sizes) + 1);
  for (const Stratum& stratum : strata) {
    for (const Vec& offset : stratum.offsets) count_from(offset, stratum.generators, sizes, counts);
  }
  Vec x(sizes.size());
  for (const u32 count : counts) {
    if (count != (is_p(x) ? 1 : 0))
      throw Mismatch(
          fmt::format("the strata hold {} {} times, against the strategy", describe(x), count));
    advance(x, sizes);
  }
}

std::string generating_function(const std::vector<Stratum>& strata) {
  std::vector<std::string> fractions;
  for (const Stratum& stratum : strata) {
    std::vector<std::string> terms;
    terms.reserve(stratum.offsets.size());
    for (const Vec& offset : stratum.offsets) terms.push_back(monomial(offset));
    std::vector<std::string> factors;
    factors.reserve(stratum.generators.size());
    for (const Vec& generator : stratum.generators)
      factors.push_back(fmt::format("(1-{})", monomial(generator)));
    std::string& fraction = fractions.emplace_back(
        terms.size() > 1 ? fmt::format("({})", sum_of(terms, "+")) : terms[0]);
    if (factors.size() == 1) fraction.append("/").append(factors[0]);
    if (factors.size() > 1) fraction += fmt::format("/({})", fmt::join(factors, "*"));
  }
  return sum_of(fractions, " + ");
}

}  // namespace nimbit::lattice
