// Sweeps on the CPU.
#pragma once

#include "kernels/orbit/engine.hpp"

namespace nimbit::cpu {

std::unique_ptr<SweepBackend> make_sweep_backend(const SweepJob& job, SweepTiling tiling);

}  // namespace nimbit::cpu
