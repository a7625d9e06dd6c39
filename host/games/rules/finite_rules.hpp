// A game of finitely many moves, in any dimension. A move takes a position x of N^d to x - g for a
// vector g, whose entries may be negative, and has to land on the board, which is N^d less the
// defeated positions. Blocks, sectors and the strategies of lattice games all take this type.
#pragma once

#include "host/base/outcome.hpp"
#include "host/games/rules/vectors.hpp"
#include "kernels/base/play.hpp"

namespace nimbit {

struct FiniteRules {
  // A longer entry is stored as this one. Every method refuses entries that are far shorter.
  static constexpr i64 kCap = i64{1} << 62;

  std::size_t dimensions = 0;
  std::vector<Vec> moves{};  // ascending, without repeats
  Play play{};
  std::vector<Vec> defeated{};  // ascending, and closed under moves
  // Positive, and every move lowers weights . x. Only lattice::validated() finds them.
  Vec weights{};

  // A bound on a Grundy value, or 1 if only outcomes are wanted.
  [[nodiscard]] u64 largest_value() const {
    return play.grundy ? greater<u64>(moves.size(), 1) : 1;
  }

  template <class Position>
  [[nodiscard]] bool is_defeated(const Position& x) const {
    return std::ranges::binary_search(defeated, x, [](const auto& a, const auto& b) {
      return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
    });
  }

  // In ascending order.
  [[nodiscard]] std::vector<LongPoint> options(const LongPoint& position) const;

  // Whether each move's only positive entry is a single 1. Then a position counts the heaps of each
  // kind, and adding two positions gives their disjunctive sum.
  [[nodiscard]] bool is_squarefree() const;

  // For each axis, one more than the largest entry of a defeated position; 0 if there are none.
  [[nodiscard]] Vec past_defeated() const;
};

// A SparseRule lists a rule's nonzero entries, positive ones first: only they can forbid the move.
struct RuleEntry {
  std::size_t axis;
  i64 amount;
};
using SparseRule = std::vector<RuleEntry>;
std::vector<SparseRule> sparse_rules(const FiniteRules& game);

// "(0,1) (1,0), misere"
std::string describe(const FiniteRules& game);

}  // namespace nimbit
