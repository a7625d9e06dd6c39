// Positions p and q are congruent if, for every r, p + r is a P-position exactly when q + r is.
#pragma once

#include <optional>

#include "host/base/deadline.hpp"
#include "host/lattice/strategy.hpp"

namespace nimbit::lattice {

// The classes of congruent positions.
struct Quotient {
  u64 order;
  u64 p_classes;

  bool operator==(const Quotient&) const = default;
};

// None for polyhedral pieces, which do not show it to be finite.
std::optional<Quotient> quotient_of(const Strategy& strategy,
                                    const Deadline& deadline = Deadline());

struct Witness {
  BigVec r;
  bool first_is_p;  // p + r is, and so q + r is not; or the reverse
};

// From a proved strategy. None proves that they are congruent.
std::optional<Witness> witness_by_strategy(const Game& game, const Strategy& strategy,
                                           const BigVec& p, const BigVec& q,
                                           const Deadline& deadline);

// Among small r, for any game. None proves nothing.
std::optional<Witness> witness_by_table(const Game& game, const BigVec& p, const BigVec& q,
                                        const Deadline& deadline);

}  // namespace nimbit::lattice
