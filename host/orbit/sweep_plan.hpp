// What is decided about a sweep before it runs: its limits, shards, back end and chunk size.
#pragma once

#include "host/include/nimbit/orbit.hpp"
#include "host/run/part.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit {

inline constexpr u64 kLargestM = Sweep::kLargestM;
inline constexpr u64 kLargestWalkedM = u64{1} << 40;

void check_limits(const SweepJob& job);

// Whether the orbits are walked, so that each m costs in proportion to its size. The sum of a full
// orbit has a closed form.
inline bool is_walked(const SweepJob& job) { return job.needs_sums() && !job.full_only; }

// The job's share for one shard. Its window may be empty.
SweepJob part_of(const SweepJob& job, Part part);

// Whether a device would save more time than it takes to initialise. It makes no CUDA call.
bool device_gains(const SweepJob& job, bool rows_wanted, unsigned threads);

// The most values of m in a chunk that the host's memory allows.
u64 most_chunk(const SweepJob& job, bool rows_wanted, unsigned workers);

}  // namespace nimbit
