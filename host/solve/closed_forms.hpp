// Subtraction games whose P-positions have a formula: Nim and Wythoff's game.
#pragma once

#include "host/solve/method.hpp"
#include "host/subtraction/rules/move_set.hpp"

namespace nimbit::solver {

// Both go by the moves, however those were written.
bool is_nim(const MoveSet& game);
bool is_wythoff(const MoveSet& game);

// Any sum, in normal or misere play.
Answer solve_nim(const Problem& problem);

// The outcome of one position, in normal or misere play.
Answer solve_wythoff(const Problem& problem);

}  // namespace nimbit::solver
