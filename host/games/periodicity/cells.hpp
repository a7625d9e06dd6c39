// Reads and counts any part of an eventually periodic table, however far out it lies. The part is a
// selection whose i-th run goes along the i-th axis.
#pragma once

#include "host/cells/selection.hpp"
#include "host/cells/stream.hpp"
#include "host/games/periodicity/table.hpp"

namespace nimbit::periodic {

// The part of a checkpoint that says how far a stream has come.
inline constexpr const char* kStreamState = "period";

struct Tally {
  mpz_class with_value = 0;  // the number of cells that have the value that was asked for
  mpz_class sum = 0;
  mpz_class max = 0;
};

Tally tally(const Table& table, const Selection& cells, u64 value, const Deadline& deadline);

// A Refusal if the cells are so many that nobody could wait until they are all read.
void require_readable(const Selection& cells);

// The stream keeps a copy of the table. Its cells hold the table's values, which have to fit the
// shape, or else 1 for the shape's selected value.
CellStream stream_of(Table table, const Selection& cells, const TableShape& shape,
                     const RunOptions& options, Journal* journal, const Report& report = {});

}  // namespace nimbit::periodic
