// Proves that a monoid is the misere quotient of a heap game, for the heaps up to some size.
//
// A position is a multiset of heaps. Two positions are congruent if adding any position to both
// gives the same outcome. The classes form a commutative monoid, the quotient; a position's class
// is its image. Only this checker has to be right. It shows that:
//
//   1. no move leads from a position with its image in P to another;
//   2. every other position, but the empty one, has a move to one with its image in P;
//   3. any two elements are told apart by some third, and the heaps' images generate them all.
//
// By induction on the play, 1 and 2 make P the set of classes of P-positions. Then 3 makes the
// monoid the quotient. See Plambeck and Siegel, "Misere quotients for impartial games".
#pragma once

#include <span>

#include "host/base/deadline.hpp"
#include "host/games/heaps/rules.hpp"

namespace nimbit::misere {

using Element = u16;  // 0 is the identity

inline constexpr u64 kLargestOrder = 5000;
inline constexpr u64 kLargestHeap = 100'000;

struct Monoid {
  std::vector<std::vector<Element>> times;  // times[g][x] is the product of generator g and x
  std::vector<bool> is_p{false};

  [[nodiscard]] std::size_t order() const { return is_p.size(); }
};

// An object of this class is always a proved quotient for the heaps that it has.
class CheckedQuotient {
 public:
  using Elements = std::vector<u64>;  // a set, as a bitmap

  // `images` begins with heap 0. Throws Mismatch, which says what is false.
  CheckedQuotient(HeapRules rules, Monoid monoid, std::span<const Element> images,
                  const Deadline& deadline);

  // Adds the next heap if it can have this image. Otherwise nothing changes.
  bool add_heap(Element image, const Deadline& deadline);

  [[nodiscard]] const HeapRules& rules() const { return rules_; }
  [[nodiscard]] const Monoid& monoid() const { return monoid_; }
  [[nodiscard]] std::span<const Element> images() const { return images_; }
  [[nodiscard]] Element product(Element x, Element y) const {
    return table_[x * monoid_.order() + y];
  }

  // The images of the next heap's options.
  [[nodiscard]] const Elements& next_options() const { return next_options_; }

 private:
  // The pair of a position is its image, and the set of its options' images. For each image, this
  // has the minimal sets of options: a larger one meets P whenever they do.
  using Pairs = std::vector<std::vector<Elements>>;

  void tabulate();
  void look_at_next_heap();
  [[nodiscard]] bool has_move_if_needed(Element x, const Elements& options, Element y,
                                        const Elements& others) const;
  [[nodiscard]] bool close(Pairs& pairs, Element image, const Deadline& deadline) const;

  HeapRules rules_;
  Monoid monoid_;
  std::vector<Element> table_;
  std::vector<Elements> rows_;  // for each x, the y with xy in P
  std::vector<Element> images_;
  Pairs pairs_;  // of all positions but the empty one
  Elements next_options_;
  Elements next_rows_;  // the union of their rows
};

}  // namespace nimbit::misere
