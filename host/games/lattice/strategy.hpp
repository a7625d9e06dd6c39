// A strategy describes all P-positions finitely, in one of three forms. It is a guess until proved.
#pragma once

#include <variant>

#include "host/games/lattice/game.hpp"
#include "host/games/lattice/polyhedron.hpp"

namespace nimbit::lattice {

inline constexpr std::size_t kMostFoldedCells = 1 << 24;
inline constexpr std::size_t kMostResidues = 1 << 20;
inline constexpr std::size_t kMostNodes = 1 << 12;  // of one tree

// The Grundy value of x is the XOR of values[i] over the odd entries x_i.
struct NimValues {
  Vec values;

  [[nodiscard]] i64 grundy(const LongPoint& x) const;
};

// A periodic strategy: from its axis's threshold on, an entry matters only modulo the period.
struct Folding {
  Vec thresholds;
  Vec periods;
  std::vector<Outcome> cells;  // of the box sizes(), in C order

  [[nodiscard]] Vec sizes() const;

  [[nodiscard]] i64 fold(std::size_t axis, i64 entry) const {
    const i64 past = entry - thresholds[axis];
    return past < periods[axis] ? entry : thresholds[axis] + past % periods[axis];
  }
  [[nodiscard]] Vec fold(const LongPoint& x) const;
};

// A decision tree in preorder. A point that passes a node's test goes on to the next node.
struct Node {
  HalfSpace test;  // a leaf has no form
  bool is_p = false;
  std::size_t otherwise = 0;

  [[nodiscard]] bool is_leaf() const { return test.form.empty(); }
};
using Tree = std::vector<Node>;

// A polyhedral strategy: with x_i = periods[i] y_i + r_i, the tree of the residue r classifies y.
struct Pieces {
  Vec periods;
  std::vector<Tree> trees;
  Vec tree_of;  // for each residue, in C order

  struct Division {
    LongPoint y;
    Vec residue;
    std::size_t tree;
  };

  // Rounds down, so x may have negative entries.
  [[nodiscard]] Division divide(const LongPoint& x) const;
};

using Strategy = std::variant<NimValues, Folding, Pieces>;

// "squarefree", "periodic" or "polyhedral"
const char* method_name(const Strategy& strategy);

// The strategy as a periodic one, unless it is polyhedral. The values of heaps have the period 2.
std::optional<Folding> as_folding(const Strategy& strategy);

bool is_p_position(const Strategy& strategy, const LongPoint& x);

// For each leaf that says P, the tests that lead to it.
std::vector<std::vector<HalfSpace>> p_leaves(const Tree& tree);

}  // namespace nimbit::lattice
