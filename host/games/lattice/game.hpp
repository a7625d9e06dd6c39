// A lattice game is a game of finite rules whose play is known to end, within the limits below.
#pragma once

#include "host/games/rules/finite_rules.hpp"

namespace nimbit::lattice {

inline constexpr std::size_t kMostDimensions = 16;
inline constexpr std::size_t kMostRules = 1 << 15;
inline constexpr std::size_t kMostDefeated = 1 << 16;
inline constexpr i64 kLargestEntry = i64{1} << 30;

// Sorts the game's lists and finds its weights. Throws a Refusal if play need not end, if a move
// leads from a defeated position back to the board, or if the game exceeds a limit.
FiniteRules validated(FiniteRules game);

}  // namespace nimbit::lattice
