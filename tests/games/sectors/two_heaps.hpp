// Seeded random subtraction games of two heaps, and their true values from the reference.
#pragma once

#include <algorithm>
#include <optional>

#include "host/base/outcome.hpp"
#include "host/games/sectors/description.hpp"
#include "host/reference/table.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {

inline i64 draw(Random& random, i64 least, i64 most) {
  return least + static_cast<i64>(random.between(0, static_cast<u64>(most - least)));
}

// It has 1 to 5 moves, and any of the four kinds of play and value.
inline FiniteRules random_two_heaps(Random& random, i64 largest_entry) {
  FiniteRules rules{.dimensions = 2, .play = {random.coin(), random.coin()}};
  for (const i64 count = draw(random, 1, 5); std::ssize(rules.moves) < count;) {
    const Vec move{draw(random, 0, largest_entry), draw(random, 0, largest_entry)};
    if (!is_zero(move) && std::ranges::count(rules.moves, move) == 0) rules.moves.push_back(move);
  }
  return rules;
}

inline std::string name_of(const FiniteRules& rules) {
  return nimbit::describe(rules) + (rules.play.grundy ? ", grundy" : "");
}

class TrueValues {
 public:
  TrueValues(const FiniteRules& rules, i64 side) : side_(side) {
    std::vector<reference::Position> moves;
    moves.reserve(rules.moves.size());
    for (const Vec& move : rules.moves) moves.emplace_back(move.begin(), move.end());
    const reference::SubtractionGame game({static_cast<u64>(side), static_cast<u64>(side)}, moves,
                                          rules.play.grundy, rules.play.misere);
    reference::Table table(game);
    values_.resize(static_cast<std::size_t>(side * side));
    for (u32& value : values_) value = cell_to_value(table.next(), rules.play.grundy);
  }

  // In C order.
  [[nodiscard]] const std::vector<u32>& all() const { return values_; }

  // A position of the square and outside the core, of which the description says what is false.
  [[nodiscard]] std::optional<sectors::Point> refute(const sectors::Description& claim) const {
    for (sectors::Point p; p.x < side_; ++p.x) {
      for (p.y = greater<i64>(claim.core - p.x, 0); p.y < side_; ++p.y) {
        if (claim.at(p) != values_[static_cast<std::size_t>(p.x * side_ + p.y)]) return p;
      }
    }
    return std::nullopt;
  }

 private:
  i64 side_;
  std::vector<u32> values_;
};

}  // namespace nimbit::test
