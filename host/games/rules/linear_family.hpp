// Finds the rays in a family of two variables. A condition such as abs(k-l)<3 confines the pairs
// (k,l) to a few parallel lines, and if the entries are linear, each line gives one ray.
#pragma once

#include "host/games/rules/move_set.hpp"

namespace nimbit {

// A constant plus a multiple of each variable.
struct LinearForm {
  i128 constant = 0;
  std::array<i128, GeneralFamily::kMostVariables> slopes{};
};

// The entries of the family, if they are all linear and have coefficients below 2^31.
std::optional<std::vector<LinearForm>> linear_entries(const GeneralFamily& family);

// Rewrites `family` as single moves and linear families in one variable. Returns none unless
// interval arithmetic proves that the moves are equal, for all values of the variables.
std::optional<MoveSet> as_rays(const GeneralFamily& family);

// Throws a Mismatch unless both have the same moves in a small box. The reference verifies a table
// by the rays, and so would not notice wrong ones.
void check_rays(const GeneralFamily& family, const MoveSet& rays);

}  // namespace nimbit
