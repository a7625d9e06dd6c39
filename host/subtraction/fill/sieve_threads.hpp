// Runs the sieve in parallel, by splitting its large strikes or by giving each thread a plane. A
// strike marks the sums of P-positions and moves as N; a plane is the cells of one Grundy value.
#pragma once

#include <memory>

#include "host/run/options.hpp"
#include "kernels/move_sieve/cpu/sieve.hpp"
#include "kernels/move_sieve/engine.hpp"

namespace nimbit {

// Switches `backend` to the CPU if the device cannot hold `bytes`. `least_work` 0 means a default.
std::unique_ptr<SieveEngine> make_sieve_engine(Backend& backend, const RunOptions& run,
                                               double bytes, u64 least_work = 0);

// Fills a table of Grundy values. Each thread sieves one plane, just behind the plane before.
CellBlock sieve_planes_at_once(cpu::Sieve& sieve, const Geometry& geometry, unsigned threads,
                               const std::function<void(u64)>& count_cells);

}  // namespace nimbit
