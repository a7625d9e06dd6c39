// If the order of b modulo N divides K, then N divides b^K - 1, and if the period does, N divides
// b^K - 1 or b^K + 1. Where those numbers can be factored, their divisors are the only candidates.
#pragma once

#include "kernels/orbit/engine.hpp"

namespace nimbit {

// Lists the candidates of the job's window in its plan, if the plan has an order_multiple and the
// list takes a small share of the work of sweeping this many candidates. The work is counted, and
// never timed.
void list_divisors(SweepJob& job, u64 candidates);

}  // namespace nimbit
