// The P-positions, or the cells of one Grundy value, as a stream that lists only those cells.
//
// The reference checks whole rows, each against the rows before it: the first rows, the last, and
// between them a few at random, each about twice as far out as the one before.
#pragma once

#include "host/cells/view.hpp"
#include "host/games/subtraction/sparse/rows.hpp"
#include "host/reference/sparse.hpp"

namespace nimbit::sparse {

inline constexpr const char* kStreamState = "sparse";

double bytes(const Job& job);    // with the reference's
double seconds(const Job& job);  // an estimate

reference::SparseGame reference_game(const Job& job);

// A cell of the stream is 1 where the view has the job's largest value. `judge` verifies the job.
CellStream stream(const Job& job, const reference::SparseGame& judge, const Selection& view,
                  const TableShape& shape, const RunOptions& options, Journal* journal);

}  // namespace nimbit::sparse
