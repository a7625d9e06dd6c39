// A lattice game, one position at a time from its options.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace nimbit::reference {

// A value is a Grundy value, or without `grundy` 1 for P and 0 for N. Play must always end.
class LatticeGame {
 public:
  using Position = std::vector<std::int64_t>;
  using Value = std::uint32_t;
  using Lookup = std::function<std::optional<Value>(const Position&)>;

  LatticeGame(std::vector<Position> rules, const std::vector<Position>& defeated, bool misere,
              bool grundy);

  [[nodiscard]] std::vector<Position> options(const Position& position) const;

  // Derives a value from those of the options. Returns none if `lookup` lacks one that is needed.
  [[nodiscard]] std::optional<Value> from_options(const Position& position,
                                                  const Lookup& lookup) const;

  Value value(const Position& position);  // 0 for a defeated position

 private:
  std::vector<Position> rules_;
  std::set<Position> defeated_;
  bool misere_;
  bool grundy_;
  std::map<Position, Value> values_;
};

}  // namespace nimbit::reference
