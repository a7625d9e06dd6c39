// Verifies a band whose cells are only counted, and never leave the back end. It pauses the fill to
// read the cells that a CellSample needs, and to have the reference recount one whole level.
#pragma once

#include "host/subtraction/fill/cell_sample.hpp"

namespace nimbit {

class BandProbe {
 public:
  BandProbe(const reference::Game& game, const Geometry& geometry, const Band& band,
            const CellSample& sample, bool recount, u64 seed);

  // The next level after `level` before which the fill has to pause.
  [[nodiscard]] u64 next_pause(u64 level) const;

  // Call it once the levels before `level` are filled. Totals taken from the fill go to `totals`.
  void pause(BandFill& fill, u64 level, TableTotals& totals);

 private:
  bool list_level(u64 level);

  const reference::Game& game_;
  const Geometry& geometry_;
  Band band_;
  std::vector<CellSample::Entry> entries_;  // sorted so that the last is needed first
  u64 recount_level_ = kMaxU64;
  std::vector<LevelCell> recount_cells_;
};

}  // namespace nimbit
