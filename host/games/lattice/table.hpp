// The tables of a lattice game. A rule with a negative entry can lead out of any box, so linear
// programming first bounds all that play can reach. The evaluator of general games does the rest.
#pragma once

#include "host/games/general/table.hpp"
#include "host/games/lattice/game.hpp"

namespace nimbit::lattice {

// Bounds on the positions that play can reach from a box. A count above 2^62 becomes infinity.
struct Reach {
  general::Layout layout;  // its box holds them all
  double cells = 0;        // an upper bound on their number
  double bytes = 0;
  double seconds = 0;  // an estimate for a search of all of `cells`, on the low side
};

// Play may start from any position that is at most `corner` along each axis.
Reach reach_from(const FiniteRules& game, const Vec& corner);

// Streams Grundy values, or outcomes with defeated positions as N. Throws a Refusal above 8
// dimensions, if memory is too small, or for Grundy values with defeated positions.
CellStream table(const FiniteRules& game, const std::vector<u64>& sizes, const RunOptions& options,
                 Journal* journal = nullptr);

// A box of outcomes in C order.
struct Outcomes {
  Vec sizes;
  std::vector<Outcome> cells;
};

// Returns none if the table would take more than `most_bytes` of memory.
std::optional<Outcomes> fill_outcomes(const FiniteRules& game, const Vec& sizes, double most_bytes,
                                      const Deadline& deadline);

// A name that tells the game from all others, in a checkpoint. It must never change.
std::string stored_name(const FiniteRules& game);

}  // namespace nimbit::lattice
