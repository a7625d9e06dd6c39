// Computes the catalogue's sequences that do not come from orbits or straight from a table.
#pragma once

#include "host/oeis/bfile.hpp"
#include "host/subtraction/fill/table.hpp"

namespace nimbit {

void check_limits(Counts source, u64 n);  // a Refusal if a(n) is too large to compute

// Counts plane partitions or graphs by a product formula. Early terms are compared with an
// independent count.
BfileResult write_counts(Counts source, Window indices, const SweepOptions& options,
                         Output& output);

struct ListedTerms {
  std::vector<u64> terms;
  Report report;
};

ListedTerms positions_up_to(Positions source, u64 bound, const TableOptions& options);

// The first `terms` terms. It fills ever larger tables until one holds that many.
ListedTerms first_positions(Positions source, u64 terms, const TableOptions& options);

// The P-positions of Wythoff's game are (floor(n phi), floor(n phi) + n) and their mirror images,
// where phi is the golden ratio, so no table is needed.
// The reference checks the formula by playing the game: for the first 2^20 terms, or with `verify`
// cross or full, for all of them.
BfileResult write_wythoff_terms(WythoffPairs source, u64 offset, Extent extent,
                                const RunOptions& options, Output& output);

}  // namespace nimbit
