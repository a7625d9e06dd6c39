// The period of any game of one heap, by the method that suits its kind.
#pragma once

#include "host/games/any/any_game.hpp"
#include "host/include/nimbit/solve.hpp"

namespace nimbit {

// Throws Undecided. The search in an infinite set of moves makes no use of the journal.
Period period_of(const AnyGame& game, bool grundy, const Deadline& deadline,
                 const RunOptions& options, Journal* journal = nullptr);

}  // namespace nimbit
