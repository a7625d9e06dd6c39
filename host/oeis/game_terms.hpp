// The catalogue's sequences that list positions of a game.
#pragma once

#include "host/cells/stream.hpp"
#include "host/oeis/catalogue.hpp"
#include "host/subtraction/fill/table.hpp"

namespace nimbit {

struct ListedTerms {
  std::vector<u64> terms;
  RunReport report;
};

// For a list of positions: all up to `bound`.
ListedTerms positions_up_to(Positions source, u64 bound, const TableOptions& options);

// Plays in ever larger boxes, until one holds this many.
ListedTerms first_positions(Positions source, u64 terms, const TableOptions& options);

}  // namespace nimbit
