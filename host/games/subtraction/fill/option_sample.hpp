// Verifies a sample of a table whose cells have too many options to store. For each cell chosen
// beforehand, it collects the set of its options' values as the table streams past, and checks the
// cell against that set. P-positions are too rare to be hit by chance, so some are also picked as
// they appear, and it checks that no cell with a move to one of them is a P-position.
#pragma once

#include <functional>
#include <vector>

#include "host/reference/table.hpp"
#include "host/run/journal.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit {

class OptionSample {
 public:
  // It chooses about `count` cells, and picks as many P-positions: at the edges between pieces of
  // work, and anywhere. `edge` turns a random number into the first cell of some piece.
  OptionSample(const reference::SubtractionGame& game, const Geometry& geometry, u64 count,
               const std::function<u64(u64)>& edge, u64 seed);

  // Blocks come in order. Returns how many cells this one let it check. Throws Mismatch.
  u64 check(const CellBlock& block);

  // A resumed table with rays no longer has the earlier cells, so the sample has to be saved.
  void list(Archive& archive);

 private:
  struct Chosen {
    u64 cell;
    reference::Position position;
    std::vector<u32> values{};  // of its options so far, each once
    std::vector<bool> seen{};

    void add(u32 value);
  };

  struct Picked {
    u64 cell;
    reference::Position room;  // how far the box goes on along each axis
  };

  void gather(Chosen& chosen, const CellBlock& block) const;
  [[nodiscard]] Picked picked_at(u64 cell) const;
  void pick(const CellBlock& block);
  void check_followers(const Picked& picked, const CellBlock& block) const;

  const reference::SubtractionGame& game_;
  const Geometry& geometry_;
  std::vector<Chosen> chosen_;  // descending
  std::vector<u64> anchors_;    // descending; the first P-position from each on is picked
  std::vector<Picked> picked_;
};

}  // namespace nimbit
