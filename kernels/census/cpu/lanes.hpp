// Games with short moves, one to a SIMD lane.
#pragma once

#include "kernels/census/engine.hpp"
#include "kernels/census/move_sets.hpp"

namespace nimbit::cpu {

// A jump's length is found by converting the game's state to a double, so it must fit the mantissa.
inline constexpr u32 kLargestJumpedMove = 51;

struct LaneWork {
  Ranking ranking;
  Window ranks;
  u32 largest;  // the largest move of these sets
  bool misere;
  u32 first_budget;  // 0 for the usual one
  Cycle* out;        // one for each rank
};

// Both return the indices in `out` of the games that no budget was enough to solve.
std::vector<u32> find_outcome_cycles(const LaneWork& work);
std::vector<u32> find_grundy_cycles(const LaneWork& work);

}  // namespace nimbit::cpu
