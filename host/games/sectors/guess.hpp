// Heuristics that guess a description of sectors, in two stages. The first finds the walls and the
// patterns, and the second reads off the strips and the core. No guess is trusted until prove() has
// accepted it. Each function throws Undecided, with the reason, if it has no guess.
#pragma once

#include <functional>
#include <optional>

#include "host/base/deadline.hpp"
#include "host/games/lattice/strategy.hpp"
#include "host/games/sectors/description.hpp"
#include "host/games/subtraction/blocks/tree.hpp"

namespace nimbit::sectors {

// A rectangle of a table, row by row.
struct Patch {
  Point corner;
  i64 width = 0;
  i64 height = 0;
  std::vector<Value> cells{};

  [[nodiscard]] const Value* row(i64 y) const { return cells.data() + y * width; }
};

// Returns the smallest pattern that shows at least twice along both sides of the patch. If there is
// none, it doubles the side that is too short, and the caller has to read the patch again.
std::optional<Pattern> guess_pattern(Patch& patch, const Deadline& deadline);

// The result of the first stage. Its strips have a wall and rough edges, and nothing else.
struct Sketch {
  Description description;
  i64 far = 0;                        // the sketch fits the table from about this x + y on
  std::function<Value(Point)> table;  // gives the true values
};

// The tree has grown to a square of side 2^(scale + 1). It must outlive the sketch.
Sketch sketch_from_blocks(const FiniteRules& rules, const blocks::Tree& tree, int scale,
                          const Deadline& deadline);

// For a proved strategy of two heaps. It must outlive the sketch.
Sketch sketch_from_strategy(const lattice::Strategy& strategy, const Deadline& deadline);

// The second stage.
Description complete(const FiniteRules& rules, const Sketch& sketch, const Deadline& deadline);

}  // namespace nimbit::sectors
