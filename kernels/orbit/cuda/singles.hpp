// Work that no sieve helps with, where a thread factors one modulus by itself: the arguments of a
// list, and cosets.
#pragma once

#include "kernels/orbit/cuda/orders.hpp"

namespace nimbit::cuda {

// Sets a flag for each row: 1 if the selection holds it.
void select_singly(Stream& stream, const SievingView& sieving, RowNumbers rows,
                   DeviceSpan<u8> flags);

void describe_singly(Stream& stream, const SievingView& sieving, RowNumbers rows, Descriptions out);

// Writes a statistic for which SweepJob::computes_alone() holds, as Evaluator::Inputs::load() does.
void compute_alone(Stream& stream, const SievingView& sieving, Stat stat, RowNumbers numbers,
                   DeviceRows rows, DeviceColumn out);

}  // namespace nimbit::cuda
