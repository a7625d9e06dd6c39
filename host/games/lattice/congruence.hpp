// Positions p and q are congruent if, for every r, p + r is a P-position exactly when q + r is. The
// classes form the game's quotient, and an r that tells p from q is a witness. A proved strategy is
// a finite description, so it reduces "every r" to finitely many cases.
#pragma once

#include <optional>

#include "host/base/deadline.hpp"
#include "host/games/lattice/strategy.hpp"

namespace nimbit::lattice {

struct Quotient {
  u64 order;
  u64 p_classes;

  bool operator==(const Quotient&) const = default;
};

// Returns none for a polyhedral strategy, whose quotient may be infinite.
std::optional<Quotient> quotient_of(const Strategy& strategy,
                                    const Deadline& deadline = Deadline());

struct Witness {
  LongPoint r;
  bool first_is_p;  // whether p + r is the P-position; if not, q + r is
};

// The strategy must be proved. If this finds no witness, p and q are congruent.
std::optional<Witness> witness_by_strategy(const FiniteRules& game, const Strategy& strategy,
                                           const LongPoint& p, const LongPoint& q,
                                           const Deadline& deadline);

// Tries only small r, and needs no strategy. If this finds no witness, nothing is proved.
std::optional<Witness> witness_by_table(const FiniteRules& game, const LongPoint& p,
                                        const LongPoint& q, const Deadline& deadline);

}  // namespace nimbit::lattice
