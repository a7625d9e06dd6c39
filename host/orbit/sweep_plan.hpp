// What is decided about a sweep before it runs: its limits, shards, back end and chunk size.
#pragma once

#include "host/include/nimbit/orbit.hpp"
#include "host/run/part.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit {

inline constexpr u64 kLargestM = Sweep::kLargestM;
inline constexpr u64 kLargestWalkedM = u64{1} << 40;

void check_limits(const SweepJob& job);

// "m" or "N".
inline const char* argument_name(Moduli moduli) { return moduli.of_orbits ? "m" : "N"; }

inline u64 largest_argument(Moduli moduli) { return moduli.of_orbits ? kLargestM : kMaxU64; }

// The job's share for one shard. Its window may be empty.
SweepJob part_of(const SweepJob& job, Part part);

// Whether a device would save more time than it takes to initialise. It makes no CUDA call.
bool device_gains(const SweepJob& job, bool rows_wanted, unsigned threads);

// The most keys in a chunk whose rows the host's memory can hold.
u64 most_chunk(const SweepJob& job, unsigned workers);

// The most keys in a chunk whose bitmaps and factors fit, where the CPU sieves with large primes.
u64 most_far_chunk(const SweepJob& job, unsigned workers);

}  // namespace nimbit
