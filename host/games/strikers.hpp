// Who takes the sieve's large strikes: the device, or all the CPU's threads.
#pragma once

#include <memory>

#include "host/run/options.hpp"
#include "kernels/sieve_engine.hpp"

namespace nimbit {

// It changes `backend` if the device cannot hold `bytes`. A `least_work` of 0 is left to it.
std::unique_ptr<Striker> make_striker(Backend& backend, const RunOptions& run, double bytes,
                                      u64 least_work = 0);

}  // namespace nimbit
