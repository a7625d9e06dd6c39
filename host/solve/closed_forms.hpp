// Subtraction games whose P-positions have a formula: Nim and Wythoff's game.
#pragma once

#include "host/solve/method.hpp"
#include "host/subtraction/rules/move_set.hpp"

namespace nimbit::solver {

// Both examine the moves, so they recognise the game however it was written.
bool is_nim(const MoveSet& game);
bool is_wythoff(const MoveSet& game);

// Solves any sum, in normal or misere play.
Answer solve_nim(const Problem& problem);

// Finds the outcome of one position, in normal or misere play.
Answer solve_wythoff(const Problem& problem);

}  // namespace nimbit::solver
