// The catalogue's sequences that count plane partitions or graphs.
#pragma once

#include "host/oeis/bfile.hpp"

namespace nimbit {

// A Refusal if a(n) is past what can be computed.
void check_limits(Counts source, u64 n);

// Each term comes from its formula. The early ones are held against the identity's other side.
BfileResult write_counts(Counts source, Window indices, const SweepOptions& options,
                         Output& output);

}  // namespace nimbit
