// Proves a description of sectors. Its truth depends only on this checker, on core.cpp and on
// description.cpp; none of them guesses, or uses blocks.
//
// Values *obey the rule* at a point if its value is the mex of its options' values. The *wide*
// strip is a strip with a margin on each side, as wide as a move reaches across it. The steps:
//   1. Each pattern obeys the rule in each of its cells.
//   2. The period of each strip lies in the lattices on both sides of it.
//   3. Each strip, with those two patterns, obeys the rule in one period of the wide strip.
//   4. On the first antidiagonal outside the core, the wide strips are disjoint and in order.
//   5. The true values agree with the description just outside the core, as deep as a move goes.
//
// By 1 to 3, a strip with its two patterns obeys the rule everywhere. The walls diverge, so by 4 a
// position beyond the antidiagonals of 5 and its options see only one strip and its two patterns.
// So the description obeys the rule there, and by 5 and induction on the sum it is true.
#pragma once

#include <optional>
#include <span>

#include "host/base/deadline.hpp"
#include "host/games/sectors/description.hpp"

namespace nimbit::sectors {

struct Proof {
  std::optional<std::string> failure;  // which step fails, and where
  u64 cases = 0;                       // points that were examined
};

// Takes any description at all. Throws Mismatch if it is malformed or past a limit, and Undecided
// if the proof would take more than some minutes, or too much memory.
Proof prove(const FiniteRules& rules, const Description& description, const Deadline& deadline);

// values[y] is the value of (sum - y, y).
using TakeAntidiagonal = std::function<void(i64 sum, std::span<const Value> values)>;

// Hands over the antidiagonals whose sums are at least `first` and below `end`, in that order.
// Throws Undecided at once if that would take more than some minutes, or too much memory.
void fill_antidiagonals(const FiniteRules& rules, i64 first, i64 end, const Deadline& deadline,
                        const TakeAntidiagonal& take);

}  // namespace nimbit::sectors
