// A sample of a table whose cells have too many options to store. Cells chosen beforehand gather
// the values of their options as the table streams past, and have to follow from them. P-positions
// are too rare to be chosen so, and so some are picked as they come: no cell with a move to one of
// them may be a P-position.
#pragma once

#include <functional>
#include <vector>

#include "host/reference/table.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit {

class OptionSample {
 public:
  // About `count` cells of each kind: in the corners, across the edges between pieces of work, and
  // anywhere. `edge` turns a random number into the first cell of some piece.
  OptionSample(const reference::Game& game, u64 cells, u64 count,
               const std::function<u64(u64)>& edge, u64 seed);

  // Blocks come in order. Returns how many cells this one let it check. Throws Mismatch.
  u64 check(const CellBlock& block);

 private:
  struct Chosen {
    u64 cell;
    reference::Game::Position position;
    std::vector<u32> values{};  // of its options so far, each once
    std::vector<bool> seen{};
  };

  struct Picked {
    u64 cell;
    reference::Game::Position room;  // how far the box goes on along each axis
  };

  void gather(Chosen& chosen, const CellBlock& block) const;
  void pick(const CellBlock& block);
  void check_followers(const Picked& picked, const CellBlock& block) const;

  const reference::Game& game_;
  std::vector<Chosen> chosen_;  // descending
  std::vector<u64> anchors_;    // descending; the first P-position from each on is picked
  std::vector<Picked> picked_;
};

}  // namespace nimbit
