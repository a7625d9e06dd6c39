// A lattice game, one position at a time from its options.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace nimbit::reference {

// A position's value is its Grundy value, or else 1 if it is P. Play has to end.
class LatticeGame {
 public:
  using Position = std::vector<std::int64_t>;
  using Value = std::uint32_t;
  using Lookup = std::function<std::optional<Value>(const Position&)>;

  LatticeGame(std::vector<Position> rules, const std::vector<Position>& defeated, bool misere,
              bool grundy);

  // What value() keeps for each position that it meets.
  static double bytes_each(std::size_t dimensions);

  [[nodiscard]] std::vector<Position> options(const Position& position) const;

  // None if the lookup lacks an option that matters.
  [[nodiscard]] std::optional<Value> from_options(const Position& position,
                                                  const Lookup& lookup) const;

  // A defeated position has 0.
  Value value(const Position& position);

 private:
  std::vector<Position> rules_;
  std::set<Position> defeated_;
  bool misere_;
  bool grundy_;
  std::map<Position, Value> values_;
};

}  // namespace nimbit::reference
