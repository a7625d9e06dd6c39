// A lattice game: a move takes a position x of N^d to x - g for a rule g, whose entries may be
// negative, and has to land on the board, which is N^d less the defeated positions.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/outcome.hpp"
#include "host/games/lattice/vectors.hpp"

namespace nimbit::lattice {

inline constexpr std::size_t kMostDimensions = 16;
inline constexpr std::size_t kMostRules = 1 << 15;
inline constexpr std::size_t kMostDefeated = 1 << 16;
inline constexpr i64 kLargestEntry = i64{1} << 30;

struct Game {
  std::size_t dimensions = 0;
  std::vector<Vec> rules;     // ascending, without repeats
  std::vector<Vec> defeated;  // likewise, and closed under moves
  bool misere = false;        // a position of the board that has no move is N
  Vec weights;                // positive, and every move lowers weights . x

  [[nodiscard]] bool is_defeated(const Vec& x) const {
    return std::ranges::binary_search(defeated, x);
  }

  [[nodiscard]] bool is_defeated(const BigVec& x) const {
    return std::ranges::any_of(defeated,
                               [&](const Vec& hole) { return std::ranges::equal(hole, x); });
  }

  // Whether each rule's only positive entry is a single 1. Then a position counts the heaps of each
  // kind, and adding two positions gives their disjunctive sum.
  [[nodiscard]] bool is_squarefree() const;

  [[nodiscard]] std::vector<std::size_t> lightest_first() const;

  // For each axis, one more than the largest entry of a defeated position; 0 if there are none.
  [[nodiscard]] Vec past_defeated() const;
};

// Validates the game and finds its weights. Throws a Refusal if play need not end, if a move leads
// from a defeated position back to the board, or if the game exceeds a limit.
Game make_game(std::size_t dimensions, std::vector<Vec> rules, std::vector<Vec> defeated,
               bool misere);

// A SparseRule lists a rule's nonzero entries, positive ones first: only they can forbid the move.
struct RuleEntry {
  std::size_t axis;
  i64 amount;
};
using SparseRule = std::vector<RuleEntry>;

std::vector<SparseRule> sparse_rules(const Game& game);

// "(0,1) (1,0), misere"
std::string describe(const Game& game);

}  // namespace nimbit::lattice
