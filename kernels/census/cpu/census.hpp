// A census on the CPU.
#pragma once

#include "kernels/census/engine.hpp"

namespace nimbit::cpu {

std::unique_ptr<CensusBackend> make_census_backend(const CensusJob& job, CensusTiling tiling);

}  // namespace nimbit::cpu
