// Solves games of a census one at a time on the host, with as long a history as each needs. Both
// back ends leave to it the few games that outlast their budgets.
#pragma once

#include "kernels/base/error.hpp"
#include "kernels/census/engine.hpp"
#include "kernels/census/move_sets.hpp"

namespace nimbit {

class LongGameSolver {
 public:
  LongGameSolver(const CensusJob& job, CensusTiling tiling) : play_(job.play), tiling_(tiling) {}

  // Throws kTooBig if the longest history shows no cycle.
  Cycle solve(const MoveSets& sets, u64 rank);

 private:
  Play play_;
  CensusTiling tiling_;
  std::vector<u64> scratch_;
};

}  // namespace nimbit
