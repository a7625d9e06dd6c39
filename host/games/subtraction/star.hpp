// The star operator: the P-positions of a game, without the origin, are the moves of the next. A
// position depends only on the moves that fit below it, so each iterate is exact inside a box, and
// costs one table, which takes linear time if the sets are periodic in sectors. The limit of the
// misere iterates is reflexive, which means that it is its own star, so one pass of the sieve
// builds it, taking each P-position that it finds as a new move.
#pragma once

#include <optional>

#include "host/games/rules/move_set.hpp"
#include "host/games/subtraction/fill/table.hpp"

namespace nimbit {

struct StarJob {
  std::vector<u64> sizes;
  bool misere = false;
  bool limit = false;          // finds the limit of misere play, in one pass
  std::optional<u64> steps{};  // if none, it iterates until the sets settle
  bool keep_all = false;       // also keeps the iterates before the last
};

struct StarResult {
  // The step at which the sets settled, or else the last step made. None for the limit.
  std::optional<u64> steps;
  bool settled = false;
  bool reflexive = false;       // inside the box, M* = M in misere play, or M** = M in normal play
  u64 moves = 0;                // in the last set
  std::vector<CellBlock> sets;  // the last, or all from step 0
  Report report;
};

// `on_step` is told the size of each iterate, from step 0. The reference finds the limit by
// iterating, and takes no journal for that.
StarResult iterate_star(const MoveSet& game, const StarJob& job, const TableOptions& options,
                        const std::function<void(u64 step, u64 moves)>& on_step);

}  // namespace nimbit
