// Has the reference test what some method claims of a game of finite rules. The tests share no code
// with any method or checker, and throw Mismatch.
#pragma once

#include "host/games/rules/finite_rules.hpp"
#include "host/reference/table.hpp"
#include "host/run/options.hpp"

namespace nimbit {

// Gives the value of a position (outcome.hpp), or none if the method says nothing of it.
using ValueClaim = std::function<std::optional<u32>(const Vec& x)>;

// For a subtraction game. Without sizes, the result serves only to value a list of options.
reference::SubtractionGame reference_game(const FiniteRules& rules, const Vec& sizes);

// Fills a subtraction game's table, and returns how many cells it compared. `method` names the
// claim's source, such as "the blocks".
u64 compare_with_table(const FiniteRules& rules, const Vec& sizes, const ValueClaim& claim,
                       std::string_view method, const Deadline& deadline);

// Tests that the claims for the positions draw(0), draw(1), ... follow from the claims for their
// options. Returns their number, which options.verify decides.
u64 compare_with_options(const FiniteRules& rules, const std::function<Vec(u64 sample)>& draw,
                         const ValueClaim& claim, std::string_view method,
                         const RunOptions& options);

}  // namespace nimbit
