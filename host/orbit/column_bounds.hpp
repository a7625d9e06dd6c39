// Bounds on the columns of a sweep, which follow from its range alone.
#pragma once

#include "kernels/orbit/engine.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit {

// The first is that of the argument, m or N, and the others are those of the job's statistics.
std::vector<Interval> column_bounds(const SweepJob& job);

}  // namespace nimbit
