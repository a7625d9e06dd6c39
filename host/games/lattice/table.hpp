// The table of a lattice game, filled in memory on the host and verified before any of it is read.
#pragma once

#include "host/cells/stream.hpp"
#include "host/games/lattice/evaluator.hpp"

namespace nimbit::lattice {

// Streams Grundy values, or outcomes with defeated positions as N. Throws a Refusal above 8
// dimensions, if memory is too small, or for Grundy values with defeated positions.
CellStream table(const FiniteRules& game, const std::vector<u64>& sizes, const RunOptions& options,
                 Journal* journal = nullptr);

// A name that tells the game from all others, in a checkpoint. It must never change.
std::string stored_name(const FiniteRules& game);

// The reference checks that cells follow from their options; options.verify says how many. Samples
// start in the box `sizes`. Returns the number checked, and throws Mismatch.
u64 verify_cells(const FiniteRules& game, const Evaluator& evaluator, const Vec& sizes,
                 const RunOptions& options);

}  // namespace nimbit::lattice
