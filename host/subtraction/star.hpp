// The star operator: the P-positions of a game, without the origin, are the moves of the next.
#pragma once

#include <optional>

#include "host/cells/stream.hpp"
#include "host/subtraction/fill/table.hpp"
#include "host/subtraction/rules/move_set.hpp"

namespace nimbit {

struct StarJob {
  std::vector<u64> sizes;
  bool misere = false;
  bool limit = false;          // of misere play, in one pass
  std::optional<u64> steps{};  // else until it settles
  bool keep_all = false;       // the iterates before the last
};

struct StarResult {
  // Where it settled, else how far it went. None for the limit.
  std::optional<u64> steps;
  bool settled = false;
  bool reflexive = false;       // the given game is its own star, inside the box
  u64 moves = 0;                // in the last set
  std::vector<CellBlock> sets;  // the last, or all from step 0
  RunReport report;
};

// `on_step` is told the size of each iterate, from step 0.
StarResult iterate_star(const MoveSet& game, const StarJob& job, const TableOptions& options,
                        const std::function<void(u64 step, u64 moves)>& on_step);

// It refers to `result`. With all iterates, the step is the first axis.
CellStream stream_of(const StarJob& job, const StarResult& result);

}  // namespace nimbit
