// Runs the sieve in parallel, by splitting its large strikes or by giving each thread a plane. A
// strike marks the sums of P-positions and moves as N; a plane is the cells of one Grundy value.
#pragma once

#include <memory>

#include "host/games/subtraction/fill/source.hpp"
#include "kernels/move_sieve/cpu/grundy_sieve.hpp"

namespace nimbit {

// Switches `backend` to the CPU if the device cannot hold `bytes`. `least_work` 0 means a default.
std::unique_ptr<SieveEngine> make_sieve_engine(Backend& backend, const RunOptions& run,
                                               double bytes, u64 least_work = 0);

// Completes a table of Grundy values, and saves checkpoints between planes. With several plane
// threads, each sieves one plane, just behind the plane before.
void sieve_planes(cpu::GrundySieve& sieve, const SieveSetup& setup, const RunOptions& run);

}  // namespace nimbit
