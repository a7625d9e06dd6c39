// Fills a range of a table on the chosen back ends, verifies it, and saves checkpoints on the way.
#pragma once

#include "host/games/subtraction/fill/table.hpp"

namespace nimbit {

struct TableState {
  TableResult result;
  u64 next_cell = 0;
  Halo halo;  // of that cell; it is kept only for a checkpoint or the next run

  void list(Archive& archive, const Geometry& geometry);
};

// Goes from the state's next cell up to the geometry's end_cell. If the state does not hold what
// the back ends need, they begin at cell 0, but the sink still gets only the later cells.
void run_table(const TableJob& job, Geometry geometry, const TableOptions& options,
               const BackendChoice& choice, const BlockSink& sink, TableState& state);

}  // namespace nimbit
