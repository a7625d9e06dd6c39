// Finds the least period and preperiod of a finite one-heap game. With largest move n, any n
// consecutive values, a *window*, decide all later ones. So the distance at which a window first
// recurs is the least period.
//
// The table is filled once, in pieces that are verified like any table. The search keeps the window
// at some *marks*, whose positions grow geometrically, and has the hashes of the 64 windows that
// begin in the first word of each mark. So it needs only one look-up for each later word. A match
// is compared in full. The preperiod then lies between the mark that recurred and the mark before.
// That stretch is filled again, beside the stretch one period later, and the two are compared.
//
// For the period p and the preperiod s, this fills about 1.2 (s + p) positions, and keeps O(log p)
// windows.
#pragma once

#include <optional>

#include "host/games/rules/move_set.hpp"
#include "host/games/rules/periodicity.hpp"
#include "host/run/journal.hpp"
#include "kernels/table/cell_block.hpp"

namespace nimbit {

struct PeriodResult {
  std::optional<Periodicity> proved;  // none if the time ran out
  u128 positions = 0;                 // how many were looked at
  Report report;
};

// If the time runs out, the journal gets a checkpoint. `intercept` lets tests plant a fault in a
// piece of the table, after the checks of the fill.
PeriodResult find_period(const MoveSet& game, Play play, const Deadline& deadline,
                         const RunOptions& options, Journal* journal = nullptr,
                         const std::function<void(CellBlock&)>& intercept = {});

}  // namespace nimbit
