// Finds the least period and preperiod of a finite one-heap game. With largest move n, any n
// consecutive values decide all later ones, so their first recurrence gives the least period. The
// search fills ever longer tables, and looks in the second half of each for the n values that end
// its first half. A last pass compares each value with the one a period later, which gives the
// preperiod and proves the period independently of the search.
#pragma once

#include <optional>

#include "host/games/rules/move_set.hpp"
#include "host/games/rules/periodicity.hpp"

namespace nimbit {

struct PeriodResult {
  std::optional<Periodicity> proved;  // none if the time ran out
  u128 positions = 0;                 // how many were looked at
  Report report;
};

PeriodResult find_period(const MoveSet& game, Play play, const Deadline& deadline,
                         const RunOptions& options);

}  // namespace nimbit
