// The P-positions in a box of two heaps, for very many moves that are periodic in sectors.
//
// Write a set as the power series with a term x^a y^b for each member (a,b). The number of moves
// from a cell to P-positions is then a coefficient of the product of two series. Where a set is
// periodic in sectors, multiplying it by a few *factors* 1 - x^a y^b leaves terms only near the
// rays between the sectors. Two such sparse series are multiplied a row at a time, and running sums
// then undo the factors. That takes time linear in the cells. The counts are exact for any choice
// of factors.
#pragma once

#include <functional>
#include <optional>

#include "host/games/periodicity/table.hpp"

namespace nimbit::periodic {

// Sets of cells in a box of rows and columns, as ascending numbers in C order.
struct SeriesJob {
  u64 rows;
  u64 columns;
  std::span<const u64> moves;
  bool misere;

  // Returns the P-positions of a smaller box, given the moves that fit it and its sides.
  std::function<std::vector<u64>(const CellList& moves, const std::vector<u64>& sides)> fill_corner;
};

// Returns the P-positions, or none as soon as it counts that the sieve would be quicker.
std::optional<std::vector<u64>> p_positions_by_series(const SeriesJob& job,
                                                      const Deadline& deadline);

}  // namespace nimbit::periodic
