// The table of a lattice game, filled in memory on the host and verified before any of it is read.
#pragma once

#include "host/cells/stream.hpp"
#include "host/lattice/evaluator.hpp"

namespace nimbit::lattice {

// Outcomes, with 0 for a defeated position, or Grundy values. A Refusal if the box and what it can
// reach do not fit in memory, past 8 dimensions, or for Grundy values with defeated positions.
CellStream table(const Game& game, const std::vector<u64>& sizes, bool grundy,
                 const RunOptions& options);

// Has the reference check that cells follow from their options, as many as options.verify says, and
// returns their number. `sizes` is the box that matters most. Throws Mismatch.
u64 verify_cells(const Game& game, const Evaluator& evaluator, bool grundy, const Vec& sizes,
                 const RunOptions& options);

}  // namespace nimbit::lattice
