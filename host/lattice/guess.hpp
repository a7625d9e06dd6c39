// The guessers. Nothing that they return is believed until the checker has proved it.
#pragma once

#include <span>

#include "host/lattice/evaluator.hpp"
#include "host/lattice/strategy.hpp"

namespace nimbit::lattice {

// For a squarefree game in normal play.
NimValues guess_nim_values(const Game& game);

struct FoldingGuess {
  std::optional<Folding> folding;
  std::vector<std::size_t> unsettled;  // the axes along which the table shows no period yet
};

FoldingGuess guess_folding(const Game& game, const Outcomes& table);

// For a squarefree game, with no table: all that a box of heaps can reach is far more than the box.
std::optional<Folding> guess_heap_folding(const Game& game, const Deadline& deadline);

// For each start of a sequence, the longest shorter start that also ends it. The length less that
// is its least period.
std::vector<u32> borders(std::span<const u64> sequence);

// The periods of the table's areas, and the forms in y that the walls between them may have.
struct Layout {
  Vec periods;
  std::vector<Vec> forms;

  bool operator==(const Layout&) const = default;
};

// The likeliest first.
std::vector<Layout> guess_layouts(const Outcomes& table, const Deadline& deadline);

// None unless walls that pass near the origin part the P-positions from the others.
std::optional<Pieces> fit_pieces(const Outcomes& table, const Layout& layout,
                                 const Deadline& deadline);

}  // namespace nimbit::lattice
