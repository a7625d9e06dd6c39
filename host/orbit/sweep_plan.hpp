// What is decided about a sweep before it runs: its limits, its parts, its place and its chunks.
#pragma once

#include "host/run/part.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit {

inline constexpr u64 kLargestM = u64{1} << 63;
inline constexpr u64 kLargestWalkedM = u64{1} << 40;

// A Refusal if the job passes a limit.
void check_limits(const SweepJob& job);

// Whether the orbits are walked, so that each m costs in proportion to its size. The sum of a full
// orbit has a closed form.
inline bool is_walked(const SweepJob& job) { return job.needs_sums() && !job.full_only; }

// The job's share for one shard. Its window may be empty.
SweepJob part_of(const SweepJob& job, Part part);

// Whether a device would repay waking it. It makes no CUDA call.
bool device_gains(const SweepJob& job, bool rows_wanted, unsigned threads);

// The most values of m in a chunk that the host's memory allows.
u64 most_chunk(const SweepJob& job, bool rows_wanted, unsigned workers);

// For a cross-check: its edges fall elsewhere than in any default tiling.
SweepTiling cross_tiling(const SweepJob& job);

}  // namespace nimbit
