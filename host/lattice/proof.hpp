// The checker, which is all that a proved strategy has to trust. The P-positions are the only set
// in which a position lies exactly when none of its options does (and, in misere play, it has one),
// so a description that meets this equation on the whole board is right, however it was guessed.
#pragma once

#include <optional>

#include "host/base/deadline.hpp"
#include "host/lattice/strategy.hpp"

namespace nimbit::lattice {

struct Proof {
  std::optional<BigVec> failure;  // a position at which the equation fails
  u64 cases = 0;                  // heap sizes, positions or regions that were examined
};

// Throws Mismatch for a strategy whose shape does not suit the game, and Undecided.
Proof prove(const Game& game, const Strategy& strategy, const Deadline& deadline);

enum class Kind : u8 { kN, kP, kOffBoard };

struct Region {
  Polyhedron points;
  Kind kind;
};

// Parts the points y of a polyhedron that is not empty by what the pieces make of the position with
// entries periods[i] y_i + offset[i]. No part is empty.
std::vector<Region> regions(const Game& game, const Pieces& pieces, const Polyhedron& whole,
                            const BigVec& offset, const Deadline& deadline);

}  // namespace nimbit::lattice
