// Computes the true values near the origin, which a description does not store. A move lowers the
// sum of a position, so each antidiagonal follows from a few earlier ones, and no others are kept.
#pragma once

#include <functional>
#include <span>

#include "host/base/deadline.hpp"
#include "host/games/sectors/description.hpp"

namespace nimbit::sectors {

// values[y] is the value of (sum - y, y).
using TakeAntidiagonal = std::function<void(i64 sum, std::span<const Value> values)>;

// Hands over the antidiagonals whose sums are at least `first` and below `end`, in that order.
// Throws Undecided at once if that would take more than some minutes, or too much memory.
void fill_antidiagonals(const FiniteRules& rules, i64 first, i64 end, const Deadline& deadline,
                        const TakeAntidiagonal& take);

}  // namespace nimbit::sectors
