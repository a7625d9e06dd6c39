// The moves of a lattice game, as shifts of the keys in a store's array.
#pragma once

#include "host/games/general/options.hpp"

namespace nimbit::general {

// The *interior* of the array is the positions that have every move, and all their options in the
// array. The keys of their options need not be listed.
class Shifts {
 public:
  Shifts(const FiniteRules& game, const Vec& sizes);

  // For each move, how many cells back it leads, modulo 2^64.
  [[nodiscard]] std::span<const u64> offsets() const { return offsets_; }

  // How many positions from the column's start on are in the interior.
  [[nodiscard]] i64 length_in_interior(const Column& column) const;

 private:
  Vec low_;  // the interior has the entries from low_ up to end_
  Vec end_;
  std::vector<u64> offsets_;
};

}  // namespace nimbit::general
