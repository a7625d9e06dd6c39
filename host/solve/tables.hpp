// Solves positions of a subtraction game from its table, or from a period that was proved.
#pragma once

#include "host/solve/method.hpp"
#include "host/subtraction/rules/move_set.hpp"

namespace nimbit::solver {

// Smaller tables are timed first, so that one that would outlast the budget is not begun.
Answer solve_by_table(const MoveSet& game, const Problem& problem, bool grundy);

// For a finite one-heap game. A search that is not `patient` gives up within a blink.
Answer solve_by_period(const MoveSet& game, const Problem& problem, bool grundy, bool patient);

}  // namespace nimbit::solver
