// Heuristics that guess a strategy. No guess is trusted until prove() has accepted it.
#pragma once

#include <span>

#include "host/games/lattice/strategy.hpp"
#include "host/games/lattice/table.hpp"
#include "host/games/rules/periodicity.hpp"

namespace nimbit::lattice {

// For a squarefree game in normal play.
NimValues guess_nim_values(const FiniteRules& game);

struct FoldingGuess {
  std::optional<Folding> folding;
  std::vector<std::size_t> unsettled;  // the axes along which the table shows no period yet
};

FoldingGuess guess_folding(const FiniteRules& game, const Outcomes& table);

// Needs a squarefree game. It uses no table, because play from a box would reach far beyond it.
std::optional<Folding> guess_heap_folding(const FiniteRules& game, const Deadline& deadline);

// A table often consists of periodic areas separated by straight walls. A layout gives the periods,
// and the linear forms that may define a wall, in the coordinates y of Pieces.
struct Layout {
  Vec periods;
  std::vector<Vec> forms;

  bool operator==(const Layout&) const = default;
};

// Proposes layouts for the table, the likeliest first.
std::vector<Layout> guess_layouts(const Outcomes& table, const Deadline& deadline);

// Returns none unless the P- and N-positions are separated by walls that pass near the origin.
std::optional<Pieces> fit_pieces(const Outcomes& table, const Layout& layout,
                                 const Deadline& deadline);

}  // namespace nimbit::lattice
