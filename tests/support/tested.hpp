// The back end that this program's kernel tests run on. Each program links one definition.
#pragma once

#include "kernels/census/engine.hpp"
#include "kernels/census/small_table.hpp"
#include "kernels/move_sieve/engine.hpp"
#include "kernels/orbit/engine.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit::test {

// `usual` where tests run at full speed, and less under a slow sanitizer.
u64 affordable(u64 usual);

CensusBackend tested_census(const CensusJob& job, CensusTiling tiling);
std::unique_ptr<SmallTableEngine> tested_small_tables();
std::unique_ptr<SweepBackend> tested_sweep(const SweepJob& job, SweepTiling tiling);
std::unique_ptr<Wavefront> tested_wavefront(const Geometry& geometry, TableTiling tiling,
                                            bool keep_cells);

// Null where the sieve strikes by itself.
std::unique_ptr<SieveEngine> tested_sieve_engine(double pool_bytes, u64 least_work);

// Why tested_wavefront() cannot be asked for the kernel compiled for a game, or nothing if it can.
std::string why_no_compiled_kernel();

// Whether tested_wavefront() takes rays for outcomes, as it does for Grundy values.
bool wavefront_takes_ray_outcomes();

}  // namespace nimbit::test
