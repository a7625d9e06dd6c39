// Recognises the eventually periodic move sets of one heap by the form of their rules, never by a
// look at their first moves. These are the finite sets, and the families in one variable whose
// entry and condition are made of sums, constant multiples, comparisons, and quotients and
// remainders by constants. Such an expression is *eventually linear*: from some point on, it is a
// linear function of the variable on each residue class modulo some period.
#pragma once

#include "host/games/periodicity/table.hpp"
#include "host/games/rules/move_set.hpp"

namespace nimbit::periodic {

// Whether the game has one heap, and rules whose form shows its moves to be eventually periodic.
bool is_recognised(const MoveSet& game);

// The moves of a game that is recognised, with their least preperiod and period. Throws Undecided.
Table moves_of(const MoveSet& game, const Deadline& deadline);

}  // namespace nimbit::periodic
