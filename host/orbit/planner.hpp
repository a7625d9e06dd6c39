// Reads the conditions that && joins in a sweep's filter, to cut the sweep's work. A condition
// counts only if none before it can fail, so that the rows which a plan skips hold no error.
#pragma once

#include "host/base/expression.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit {

// Narrows the job's selection, removes the conditions that the selection then decides, and makes
// the job's plan from the others.
void plan_filter(SweepJob& job, std::vector<ExpressionView>& conditions);

}  // namespace nimbit
