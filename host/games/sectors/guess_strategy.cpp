// Reads the walls and the patterns from a strategy that another method has proved. That serves
// games whose moves are too long for blocks. A periodic strategy has one sector, and a polyhedral
// one has its sectors between some of its own walls.
#include <algorithm>
#include <numeric>

#include "host/games/sectors/guess.hpp"

namespace nimbit::sectors {
namespace {

constexpr i64 kFar = i64{1} << 56;

struct Walls {
  Point periods;
  std::vector<Strip> strips{{.wall = kXAxis}, {.wall = kYAxis, .high = 1}};
};

// With x_i = periods[i] y_i + r_i, a test form . y + constant >= 0 changes within a period of the
// line form . y + constant = 0. That line leaves the board unless it rises.
void add_wall(const lattice::HalfSpace& test, Walls& walls) {
  const Point step{std::abs(test.form[1]) * walls.periods.x,
                   std::abs(test.form[0]) * walls.periods.y};
  if (test.form[0] * test.form[1] > 0 || step.sum() == 0) return;
  const i64 common = std::gcd(step.x, step.y);
  const Point wall{step.x / common, step.y / common};
  const mpz_class distance =
      (abs(test.constant) + std::abs(test.form[0]) + std::abs(test.form[1])) * walls.periods.x *
          walls.periods.y / common +
      1;
  if (wall.sum() > kLongestWall || distance > kFurthestEdge)
    throw Undecided("a wall of the strategy is too steep or too far out");
  auto strip = std::ranges::find_if(
      walls.strips, [&](const Strip& other) { return offset(wall, other.wall) >= 0; });
  if (strip->wall != wall) strip = walls.strips.insert(strip, {.wall = wall});
  strip->low = lesser(strip->low, -distance.get_si());
  strip->high = greater(strip->high, distance.get_si());
}

Walls walls_of(const lattice::Strategy& strategy) {
  if (const auto folding = as_folding(strategy)) {
    Walls walls{as_point(folding->periods)};
    walls.strips[0].high = folding->thresholds[1];
    walls.strips[1].low = 1 - folding->thresholds[0];
    return walls;
  }
  const auto& pieces = std::get<lattice::Pieces>(strategy);
  Walls walls{as_point(pieces.periods)};
  for (const lattice::Tree& tree : pieces.trees) {
    for (const lattice::Node& node : tree) {
      if (!node.is_leaf()) add_wall(node.test, walls);
    }
  }
  return walls;
}

// The thresholds and periods of a periodic strategy are small, so it needs no big integers.
std::function<Value(Point)> table_of(const lattice::Strategy& strategy) {
  if (const auto* folding = std::get_if<lattice::Folding>(&strategy)) {
    return [folding, rows = folding->sizes()[1]](Point p) {
      const i64 cell = folding->fold(0, p.x) * rows + folding->fold(1, p.y);
      return static_cast<Value>(as_value(folding->cells[static_cast<std::size_t>(cell)]));
    };
  }
  return [&strategy](Point p) {
    return static_cast<Value>(as_value(p_if(is_p_position(strategy, {p.x, p.y}))));
  };
}

// The patch is one period of the strategy, twice along each side.
Pattern pattern_at(Point corner, Point periods, const Sketch& sketch, const Deadline& deadline) {
  Patch patch{corner, 2 * periods.x, 2 * periods.y};
  patch.cells.reserve(static_cast<std::size_t>(patch.width * patch.height));
  for (Point p; p.y < patch.height; ++p.y) {
    for (p.x = 0; p.x < patch.width; ++p.x) {
      deadline.tick();
      const bool is_new = p.x < periods.x && p.y < periods.y;
      patch.cells.push_back(is_new ? sketch.table(corner + p)
                                   : patch.row(p.y % periods.y)[p.x % periods.x]);
    }
  }
  auto pattern = guess_pattern(patch, deadline);
  if (!pattern) throw Undecided("the strategy shows no pattern");
  return *std::move(pattern);
}

}  // namespace

Sketch sketch_from_strategy(const lattice::Strategy& strategy, const Deadline& deadline) {
  const Walls walls = walls_of(strategy);
  Sketch sketch{.description = {walls.strips, {}}, .far = kFar, .table = table_of(strategy)};
  for (std::size_t i = 1; i < walls.strips.size(); ++i) {
    const Point between = walls.strips[i - 1].wall + walls.strips[i].wall;
    sketch.description.patterns.push_back(
        pattern_at(kFar / between.sum() * between, walls.periods, sketch, deadline));
  }
  return sketch;
}

}  // namespace nimbit::sectors
