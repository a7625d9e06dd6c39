// Finds the walls and the patterns in a huge table of blocks. The *belt* is the antidiagonals just
// below the sum 2^scale, as many as a move goes back, so every strip has to cross it. The sweep
// follows the belt from the x-axis: it reads a pattern, walks to the first cell that differs, and
// takes the simplest slope near that cell as the next wall. It walks because bisection would miss a
// strip with the same pattern on both sides. Equal blocks are compared once, so the walk is short.
#include <fmt/format.h>

#include "host/games/sectors/guess.hpp"
#include "host/games/subtraction/blocks/cursor.hpp"

namespace nimbit::sectors {
namespace {

constexpr i64 kLargestPatch = 1 << 26;

Value read(blocks::Cursor& cursor, Point p) {
  cursor.seek(0, static_cast<u64>(p.x));
  cursor.seek(1, static_cast<u64>(p.y));
  return static_cast<Value>(cursor.value());
}

Point sides_at(const blocks::Tree& tree, u32 height) {
  const blocks::Entries& leaf = tree.leaf().sides();
  return {static_cast<i64>(leaf[0] << tree.doublings(height, 0)),
          static_cast<i64>(leaf[1] << tree.doublings(height, 1))};
}

// The fraction with the least denominator from low / low_unit to high / high_unit, as the point
// (denominator, numerator). Each call takes one term of the continued fraction.
Point simplest_between(i64 low, i64 low_unit, i64 high, i64 high_unit) {
  const i64 whole = low / low_unit;
  if (low % low_unit == 0) return {1, whole};
  if (high / high_unit > whole) return {1, whole + 1};
  const Point rest = simplest_between(high_unit, high % high_unit, low_unit, low % low_unit);
  return {rest.y, whole * rest.y + rest.x};
}

// Compares a part of the belt with a pattern.
class Walk {
 public:
  struct Belt {
    i64 first_sum;
    i64 end_sum;
  };

  Walk(const blocks::Tree& tree, Belt belt, const Pattern& pattern, const Deadline& deadline)
      : tree_(tree), belt_(belt), pattern_(pattern), deadline_(deadline) {}

  // Goes from the row `from` to the row `to`, either way. Returns a cell that differs from the
  // pattern, and is within a few leaves of the first such cell.
  std::optional<Point> first_difference(i64 from, i64 to) {
    rises_ = from < to;
    lowest_ = lesser(from, to);
    highest_ = greater(from, to);
    return search(tree_.root(), {});
  }

 private:
  // A block, the pattern's cell at its corner, and the sum of that corner.
  using Placement = std::array<u64, 3>;

  std::optional<Point> search(blocks::Id id, Point corner) {
    const blocks::Block& block = tree_.block(id);
    const Point sides = sides_at(tree_, block.height);
    const Point last = corner + sides - Point{1, 1};
    if (corner.sum() >= belt_.end_sum || last.sum() < belt_.first_sum || corner.y > highest_ ||
        last.y < lowest_)
      return std::nullopt;
    deadline_.tick();
    const Placement placement{id, pattern_.lattice.cell(corner), static_cast<u64>(corner.sum())};
    const u64 hash = blocks::mix(blocks::mix(placement[0], placement[1] << 32), placement[2]);
    if (index_.find(hash, [&](blocks::Id known) { return agreeing_[known] == placement; }))
      return std::nullopt;
    const auto found =
        block.height == 0 ? search_leaf(id, corner, sides) : search_halves(block, corner, sides);
    if (!found && corner.y >= lowest_ && last.y <= highest_) {
      agreeing_.push_back(placement);
      index_.add(hash);
    }
    return found;
  }

  // Along the belt, x falls as y rises.
  std::optional<Point> search_halves(const blocks::Block& block, Point corner, Point sides) {
    const bool stacked = tree_.axis_at(block.height) == 1;
    const Point step = stacked ? Point{0, sides.y / 2} : Point{sides.x / 2, 0};
    const std::size_t first = stacked == rises_ ? 0 : 1;
    for (const std::size_t half : {first, 1 - first}) {
      if (const auto found = search(block.halves[half], half == 0 ? corner : corner + step))
        return found;
    }
    return std::nullopt;
  }

  std::optional<Point> search_leaf(blocks::Id id, Point corner, Point sides) const {
    const blocks::Value* const cells = tree_.cells(id);
    for (i64 x = 0; x < sides.x; ++x) {
      deadline_.tick(static_cast<std::size_t>(sides.y));
      const i64 first = greater(belt_.first_sum - corner.x - x, greater(lowest_, corner.y));
      const i64 end =
          lesser(belt_.end_sum - corner.x - x, lesser(highest_ + 1, corner.y + sides.y));
      for (Point p{corner.x + x, first}; p.y < end; ++p.y) {
        if (cells[x * sides.y + (p.y - corner.y)] != pattern_.at(p)) return p;
      }
    }
    return std::nullopt;
  }

  const blocks::Tree& tree_;
  Belt belt_;
  const Pattern& pattern_;
  const Deadline& deadline_;
  bool rises_ = true;
  i64 lowest_ = 0;
  i64 highest_ = 0;
  std::vector<Placement> agreeing_;  // with the pattern, in all their cells of the belt
  blocks::Index index_;
};

class Sweep {
 public:
  Sweep(const FiniteRules& rules, const blocks::Tree& tree, int scale, const Deadline& deadline)
      : tree_(tree),
        deadline_(deadline),
        cursor_(tree),
        far_(i64{1} << scale),
        clearance_(i64{1} << scale * 2 / 5),
        belt_{far_ - greater<i64>(depth_of(rules), 1), far_} {}

  Sketch run() {
    Description found;
    found.strips.push_back({.wall = kXAxis});
    for (i64 last_end = 0; found.strips.back().wall != kYAxis;) {
      if (std::ssize(found.patterns) == kMostSectors)
        throw Undecided(fmt::format("there are more than {} sectors", kMostSectors));
      auto [pattern, start, end] = next_sector(last_end, found.strips.back().wall);
      Strip& lower = found.strips.back();
      const i64 high = start ? static_cast<i64>(offset(lower.wall, *start)) + 1 : lower.low;
      lower.high = greater(high, lower.low);
      lower.low = lesser(high, lower.low);
      found.patterns.push_back(std::move(pattern));
      const Point wall = wall_near(end.y, lower.wall);
      const auto low = static_cast<i64>(offset(wall, end));
      found.strips.push_back({.wall = wall, .low = low, .high = 1});
      last_end = end.y;
    }
    return {std::move(found), far_,
            [cursor = cursor_](Point p) mutable { return read(cursor, p); }};
  }

 private:
  struct Sector {
    Pattern pattern;
    std::optional<Point> start;  // the last cell before the sector that differs from its pattern
    Point end;                   // the first one after it, or the end of the belt
  };

  // The corner and the sides are multiples of a leaf's sides.
  void read_patch(Patch& patch) {
    const Point leaf = sides_at(tree_, 0);
    patch.cells.resize(static_cast<std::size_t>(patch.width * patch.height));
    for (Point at; at.y < patch.height; at.y += leaf.y) {
      for (at.x = 0; at.x < patch.width; at.x += leaf.x) {
        deadline_.tick(tree_.leaf().cell_count());
        read(cursor_, patch.corner + at);
        const blocks::Value* cell = cursor_.cell();
        for (i64 x = at.x; x < at.x + leaf.x; ++x) {
          for (i64 y = at.y; y < at.y + leaf.y; ++y)
            patch.cells[static_cast<std::size_t>(y * patch.width + x)] =
                static_cast<Value>(*cell++);
        }
      }
    }
  }

  // A small patch may show a lattice by chance, and then its pattern does not last.
  Sector next_sector(i64 last_end, Point last_wall) {
    const Point leaf = sides_at(tree_, 0);
    const i64 row = (last_end / clearance_ + 2) * clearance_;
    Patch patch{{far_ - row, row}, 2 * leaf.x, 2 * leaf.y};
    while (row < far_ && greater(patch.width, patch.height) <= clearance_ / 4 &&
           patch.width * patch.height <= kLargestPatch) {
      read_patch(patch);
      auto pattern = guess_pattern(patch, deadline_);
      if (!pattern) continue;
      Walk walk(tree_, belt_, *pattern, deadline_);
      const Point end = walk.first_difference(row, far_).value_or(Point{0, far_ - 1});
      if (end.y - row > 2 * clearance_) {
        const auto start = walk.first_difference(row, greater<i64>(last_end - clearance_, 0));
        return {*std::move(pattern), start, end};
      }
      patch.width *= 2;
      patch.height *= 2;
    }
    throw Undecided(
        fmt::format("no pattern of up to 2^24 cells shows above the wall {}", describe(last_wall)));
  }

  // The wall (a, b) meets the belt at y = far * b / (a + b).
  [[nodiscard]] Point wall_near(i64 y, Point last_wall) const {
    const Point share = simplest_between(y - clearance_, far_, y + clearance_, far_);
    const Point wall{share.x - share.y, share.y};
    // Within that distance, every number has a fraction with a denominator near this limit.
    const bool simple = i128{share.x} * share.x * 4 * clearance_ <= far_;
    if (!simple || wall.sum() > kLongestWall || offset(last_wall, wall) <= 0) {
      throw Undecided(fmt::format("a boundary near the slope {:.6g} follows no simple wall",
                                  static_cast<double>(y) / static_cast<double>(far_ - y)));
    }
    return wall;
  }

  const blocks::Tree& tree_;
  const Deadline& deadline_;
  blocks::Cursor cursor_;
  i64 far_;
  i64 clearance_;  // in rows of the belt: no strip is this wide, and every sector is wider
  Walk::Belt belt_;
};

}  // namespace

Sketch sketch_from_blocks(const FiniteRules& rules, const blocks::Tree& tree, int scale,
                          const Deadline& deadline) {
  return Sweep(rules, tree, scale, deadline).run();
}

}  // namespace nimbit::sectors
