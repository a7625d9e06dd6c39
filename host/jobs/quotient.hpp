// The part of `congruent` that rests on the misere quotient.
#pragma once

#include "host/include/nimbit/solve.hpp"
#include "host/jobs/call.hpp"

namespace nimbit {

// `p` and `q` are lists of heaps. Throws Undecided.
Congruence compare_sums(const HeapRules& rules, const std::string& p, const std::string& q,
                        const Deadline& deadline, const RunOptions& options);

}  // namespace nimbit
