// Decides Query::factors_late, for either back end.
#pragma once

#include "kernels/orbit/engine.hpp"

namespace nimbit::cpu {

// Tries the first conditions of the filter, as far as they name nothing that a sieve would supply,
// on a short piece of the job.
bool few_rows_need_factors(const SweepJob& job);

}  // namespace nimbit::cpu
