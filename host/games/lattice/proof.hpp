// Proves a guessed strategy, and is the only code that a strategy's truth depends on. A position is
// P exactly when none of its options is (and, in misere play, it has one). Play ends, so only one
// set satisfies this recurrence, and a strategy that satisfies it on the whole board is right.
#pragma once

#include <optional>

#include "host/base/deadline.hpp"
#include "host/games/lattice/strategy.hpp"

namespace nimbit::lattice {

struct Proof {
  std::optional<LongPoint> failure;  // a position at which the recurrence fails
  u64 cases = 0;                     // heap sizes, positions or regions that were examined
};

// Throws Mismatch if the strategy's shape does not suit the game, and Undecided if it gives up.
Proof prove(const FiniteRules& game, const Strategy& strategy, const Deadline& deadline);

enum class Kind : u8 { kN, kP, kOffBoard };

struct Region {
  Polyhedron points;
  Kind kind;
};

// Splits a nonempty polyhedron into nonempty regions, by how `pieces` classifies the position with
// entries periods[i] y_i + offset[i] for each of its points y.
std::vector<Region> regions(const FiniteRules& game, const Pieces& pieces, const Polyhedron& whole,
                            const LongPoint& offset, const Deadline& deadline);

}  // namespace nimbit::lattice
