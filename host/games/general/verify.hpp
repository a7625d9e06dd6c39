// Has the reference derive the values of positions from those of their options. If every position
// passes, the values are right by induction, since play ends.
#pragma once

#include "host/games/general/evaluator.hpp"
#include "host/reference/rule.hpp"
#include "host/run/options.hpp"

namespace nimbit::general {

// The reference's form of a rule. Its arithmetic is GMP's, on the expressions as they were parsed.
// It tries each variable up to twice the bound that nimbit finds, and at least up to `least_last`.
reference::RuleGame reference_game(const PositionRule& rule, Play play, i64 least_last = 4);

// options.verify says how many positions are checked. Samples start in the box `sizes`. Returns the
// number checked, and throws Mismatch.
u64 verify_cells(const Rules& rules, const Evaluator& evaluator, const Vec& sizes,
                 const RunOptions& options);

}  // namespace nimbit::general
