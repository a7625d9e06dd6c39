// Chooses between equal blocks and a fill. Blocks are far quicker for a regular game, and far
// slower for an irregular one, and only a try tells which a game is. So blocks get a small share of
// the work that a fill would take. That share is counted in steps and not timed, so that the choice
// does not depend on how busy the machine is.
#pragma once

#include "host/games/subtraction/blocks/table.hpp"

namespace nimbit {

struct BlockRequest {
  const MoveSet& game;
  LongPoint box;
  Play play{};
  RunOptions options{};

  bool needs_cells = false;    // a fill would have to hand over cells, and not only count them
  double reading_seconds = 0;  // what the blocks need after they are grown, on one core
};

// A guess at the seconds that a fill would take on the CPU. It is infinite if no fill is possible.
double guess_fill_seconds(const BlockRequest& request);

// Grows the blocks, and returns them if use(table, limits) succeeds too. Returns null once a fill
// seems the better way.
using UseBlocks = std::function<void(const blocks::Table&, const Deadline&)>;
std::unique_ptr<blocks::Table> try_blocks_briefly(const BlockRequest& request,
                                                  const Deadline& deadline, const UseBlocks& use);

// The same with all the time and memory that there is. Throws Undecided, with the size reached.
std::unique_ptr<blocks::Table> insist_on_blocks(const BlockRequest& request,
                                                const Deadline& deadline, const UseBlocks& use);

}  // namespace nimbit
