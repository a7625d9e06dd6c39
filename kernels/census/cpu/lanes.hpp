// Games with short moves, one to a SIMD lane.
#pragma once

#include "kernels/census/engine.hpp"
#include "kernels/census/move_sets.hpp"

namespace nimbit::cpu {

// A jump is measured in a double, whose mantissa has to hold the window.
inline constexpr u32 kLargestJumpedMove = 51;

struct LaneWork {
  Ranking ranking;
  Window ranks;
  u32 largest;  // of these sets
  bool misere;
  u32 first_budget;  // 0 for the usual one
  Cycle* out;        // one for each rank
};

// Both return the places in `out` of the games that outlasted every budget.
std::vector<u32> find_outcome_cycles(const LaneWork& work);
std::vector<u32> find_grundy_cycles(const LaneWork& work);

}  // namespace nimbit::cpu
