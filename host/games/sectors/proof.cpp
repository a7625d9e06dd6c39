#include "host/games/sectors/proof.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "host/games/sectors/core.hpp"

namespace nimbit::sectors {
namespace {

constexpr double kMostLookUps = 0x1p32;  // this many take some minutes

void require(bool holds, const char* problem) {
  if (!holds) throw Mismatch(std::string("the sectors are malformed: ") + problem);
}

bool within(i64 number, i64 least, i64 most) { return least <= number && number <= most; }

bool is_short(Point p, i64 most) {
  return within(p.x, 0, most) && within(p.y, 0, most) && within(p.sum(), 1, most);
}

void check_cells(const FiniteRules& rules, const std::vector<Value>& cells, i64 count) {
  require(count <= kMostCells, "a pattern or a strip may have at most 2^26 cells");
  require(std::ssize(cells) == count, "a pattern or a strip has the wrong number of cells");
  const u64 largest = rules.largest_value();
  require(std::ranges::all_of(cells, [&](Value value) { return value <= largest; }),
          "a cell holds a value that the game cannot have");
}

void check_form(const FiniteRules& rules, const Strip& strip) {
  require(is_short(strip.wall, kLongestWall) && std::gcd(strip.wall.x, strip.wall.y) == 1,
          "a wall needs coprime entries that are not negative, with a sum of at most 2^18");
  require(within(strip.low, -kFurthestEdge, strip.high) && strip.high <= kFurthestEdge,
          "a strip needs low <= high, both within 2^30 of 0");
  require(within(strip.repeat, 1, kLongestPeriod / strip.wall.sum()),
          "the entries of a strip's period need a sum from 1 to 2^30");
  check_cells(rules, strip.cells, (strip.high - strip.low) * strip.repeat);
}

void check_form(const FiniteRules& rules, const Description& description) {
  const auto& [strips, patterns, core] = description;
  require(rules.dimensions == 2 && rules.defeated.empty(), "they need a plain game of two heaps");
  for (const Vec& move : rules.moves)
    require(is_short(as_point(move), kLargestCore),
            "the entries of a move need a sum from 1 to 2^18");
  require(rules.largest_value() <= kMostGrundyMoves, "Grundy values allow at most 61 moves");
  require(within(core, 0, kLargestCore), "the core must be from 0 to 2^18");
  require(within(std::ssize(patterns), 1, kMostSectors) && strips.size() == patterns.size() + 1,
          "there must be 1 to 256 patterns, and one strip more");
  for (const Strip& strip : strips) check_form(rules, strip);
  require(strips.front().wall == kXAxis && strips.front().low == 0 &&
              strips.back().wall == kYAxis && strips.back().high == 1,
          "the first strip must begin at the x-axis, and the last one end at the y-axis");
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    require(offset(strips[i].wall, strips[i + 1].wall) > 0, "the slopes of the walls must rise");
    const auto [width, shift, height] = patterns[i].lattice;
    require(within(width, 1, kMostCells) && within(height, 1, kMostCells) &&
                within(shift, 0, width - 1),
            "a lattice needs a width and a height from 1 to 2^26, and a shift below its width");
    check_cells(rules, patterns[i].cells, width * height);
  }
}

class Checker {
 public:
  Checker(const FiniteRules& rules, const Description& description, const Deadline& deadline)
      : rules_(rules), description_(description), deadline_(deadline) {}

  // The cheap steps come first.
  Proof run() {
    const std::size_t sectors = description_.patterns.size();
    for (std::size_t i = 0; i < sectors && !proof_.failure; ++i) check_sides(i);
    if (!proof_.failure) check_effort();
    for (std::size_t i = 0; i < sectors && !proof_.failure; ++i) check_pattern(i);
    for (std::size_t i = 0; i <= sectors && !proof_.failure; ++i) check_strip(i);
    if (!proof_.failure) check_start();
    return proof_;
  }

 private:
  // The offsets of the wide strip are at least the first number, and below the second.
  [[nodiscard]] std::pair<i64, i64> wide(const Strip& strip) const {
    const i64 margin = reach_across(rules_, strip.wall);
    return {strip.low - margin, strip.high + margin};
  }

  void check_effort() const {
    double points = 0;
    for (const Pattern& pattern : description_.patterns)
      points += static_cast<double>(pattern.cells.size());
    for (const Strip& strip : description_.strips) {
      const auto [low, high] = wide(strip);
      points +=
          static_cast<double>(high - low + strip.wall.sum()) * static_cast<double>(strip.repeat);
    }
    const auto start =
        static_cast<double>(depth_of(rules_) * (description_.core + depth_of(rules_)));
    const double look_ups = points * static_cast<double>(rules_.moves.size() + 1) +
                            start * static_cast<double>(description_.patterns.size());
    if (look_ups > kMostLookUps) {
      throw Undecided(
          fmt::format("its proof would look up {:.2g} values, and the limit is 2^32", look_ups));
    }
  }

  template <class ValueAt>
  bool obeys_rule(Point p, ValueAt value_at) {
    deadline_.tick(rules_.moves.size() + 1);
    ++proof_.cases;
    u64 seen = 0;
    for (const Vec& move : rules_.moves) {
      if (const Value option = value_at(p - as_point(move)); option != kOffBoard)
        seen |= u64{1} << option;
    }
    const int mex = seen == 0 && rules_.play.misere ? 1 : std::countr_one(seen);
    return value_at(p) == (rules_.play.grundy ? mex : lesser(mex, 1));
  }

  // Step 1.
  void check_pattern(std::size_t sector) {
    const Pattern& pattern = description_.patterns[sector];
    for (Point p; p.y < pattern.lattice.height; ++p.y) {
      for (p.x = 0; p.x < pattern.lattice.width; ++p.x) {
        if (obeys_rule(p, [&](Point q) { return pattern.at(q); })) continue;
        proof_.failure = fmt::format("cell {} of pattern {} does not follow from its options",
                                     describe(p), sector + 1);
        return;
      }
    }
  }

  // Steps 2 and 4, for the two strips beside a sector. On the antidiagonal with the sum s, the
  // offset c from a wall (a, b) is at y = (c + b s) / (a + b).
  void check_sides(std::size_t sector) {
    const Strip& lower = description_.strips[sector];
    const Strip& upper = description_.strips[sector + 1];
    for (const Strip* strip : {&lower, &upper}) {
      if (description_.patterns[sector].lattice.contains(strip->repeat * strip->wall)) continue;
      proof_.failure = fmt::format("the period of the strip along {} is no period of pattern {}",
                                   describe(strip->wall), sector + 1);
      return;
    }
    const i64 sum = description_.core;
    if (i128{wide(lower).second + lower.wall.y * sum} * upper.wall.sum() >
        i128{wide(upper).first + upper.wall.y * sum} * lower.wall.sum()) {
      proof_.failure = fmt::format("the strips along {} and {} are too close outside the core",
                                   describe(lower.wall), describe(upper.wall));
    }
  }

  // Step 3. The points may have negative entries, as each stands for all its shifts by the period.
  void check_strip(std::size_t index) {
    const Strip& strip = description_.strips[index];
    const auto value_at = [&](Point q) { return description_.beside(index, q); };
    const auto [low, high] = wide(strip);
    const i64 length = strip.wall.sum();
    for (i64 sum = 0; sum < strip.repeat * length; ++sum) {
      deadline_.tick();
      const i64 last = divide_down(high - 1 + strip.wall.y * sum, length);
      for (i64 y = divide_down(low - 1 + strip.wall.y * sum, length) + 1; y <= last; ++y) {
        const Point p{sum - y, y};
        if (value_at(p) == kOffBoard || obeys_rule(p, value_at)) continue;
        proof_.failure =
            fmt::format("beside the wall {}, what it says of {} does not follow from the options",
                        describe(strip.wall), describe(p));
        return;
      }
    }
  }

  // Step 5.
  void check_start() {
    const auto compare = [&](i64 sum, std::span<const Value> values) {
      for (Point p{sum, 0}; p.x >= 0 && !proof_.failure; --p.x, ++p.y) {
        deadline_.tick();
        ++proof_.cases;
        if (description_.at(p) != values[static_cast<std::size_t>(p.y)])
          proof_.failure = fmt::format("what it says of {} is not what play gives", describe(p));
      }
    };
    fill_antidiagonals(rules_, description_.core, description_.core + depth_of(rules_), deadline_,
                       compare);
  }

  const FiniteRules& rules_;
  const Description& description_;
  const Deadline& deadline_;
  Proof proof_;
};

}  // namespace

Proof prove(const FiniteRules& rules, const Description& description, const Deadline& deadline) {
  check_form(rules, description);
  return Checker(rules, description, deadline).run();
}

}  // namespace nimbit::sectors
