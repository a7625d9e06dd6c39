// Solves positions of a subtraction game from its table, or from a period that was proved.
#pragma once

#include "host/solve/method.hpp"
#include "host/subtraction/rules/move_set.hpp"

namespace nimbit::solver {

// Times smaller tables first, so that it does not begin one that would outlast the budget.
Answer solve_by_table(const MoveSet& game, const Problem& problem, bool grundy);

// Needs a finite one-heap game. Unless `patient`, the search for a period gives up after 0.05 s.
Answer solve_by_period(const MoveSet& game, const Problem& problem, bool grundy, bool patient);

}  // namespace nimbit::solver
