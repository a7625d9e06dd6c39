// The catalogue's sequences that count plane partitions or graphs.
#pragma once

#include "host/oeis/bfile.hpp"

namespace nimbit {

void check_limits(Counts source, u64 n);  // a Refusal if a(n) is too large to compute

// Each term comes from a product formula. Early ones are compared with an independent count.
BfileResult write_counts(Counts source, Window indices, const SweepOptions& options,
                         Output& output);

}  // namespace nimbit
