// Shares out the sieve's work: its large strikes, or its planes.
#pragma once

#include <memory>

#include "host/run/options.hpp"
#include "kernels/move_sieve/cpu/sieve.hpp"
#include "kernels/move_sieve/engine.hpp"

namespace nimbit {

// It changes `backend` if the device cannot hold `bytes`. A `least_work` of 0 is left to it.
std::unique_ptr<SieveEngine> make_sieve_engine(Backend& backend, const RunOptions& run,
                                               double bytes, u64 least_work = 0);

// A table of Grundy values, with each thread on a plane of its own, behind the plane before.
CellBlock sieve_planes_at_once(cpu::Sieve& sieve, const Geometry& geometry, unsigned threads,
                               const std::function<void(u64)>& count_cells);

}  // namespace nimbit
