// A sweep's rows as the reference has them. It answers the question as it was asked, with no
// narrower selection, and evaluates expressions with GMP.
#pragma once

#include <functional>

#include "host/reference/orbit.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit {

// A row for which an expression has no value.
struct RowFailure {
  u64 key = 0;  // 0 if there is none
  std::string message{};
};

// Supplies the sums of a row's orbit, the only costly part. If it has none, the row is left out.
using FindSums = std::function<std::optional<reference::Sums>(u64 key, const reference::Orbit&)>;

// It stops at the first failure. By default it walks every orbit. After the first
// `plain_keys`, it looks only at the candidates of the job's plan.
RowFailure reference_rows(const SweepJob& job, Window window, Rows& out,
                          const FindSums& find_sums = {}, u64 plain_keys = kMaxU64);

// Such as "m = 5".
std::string name_row(const SweepJob& job, u64 key);

}  // namespace nimbit
