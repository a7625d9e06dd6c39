// Sweeps on the CPU.
#pragma once

#include "kernels/orbit/engine.hpp"

namespace nimbit::cpu {

// Whether the job's primes lie so far out that chunks of this length are sieved with large primes.
bool takes_large_primes(const SweepJob& job, u64 chunk);

std::unique_ptr<SweepBackend> make_sweep_backend(const SweepJob& job, SweepTiling tiling);

}  // namespace nimbit::cpu
