// The catalogue's sequences that list positions of a game.
#pragma once

#include "host/cells/stream.hpp"
#include "host/oeis/catalogue.hpp"
#include "host/subtraction/fill/table.hpp"

namespace nimbit {

struct ListedTerms {
  std::vector<u64> terms;
  Report report;
};

ListedTerms positions_up_to(Positions source, u64 bound, const TableOptions& options);

// The first `terms` terms. It fills ever larger tables until one holds that many.
ListedTerms first_positions(Positions source, u64 terms, const TableOptions& options);

}  // namespace nimbit
