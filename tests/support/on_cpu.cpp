// Runs the kernel tests on the CPU, once for each SIMD level that this processor has.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <iostream>

#include "kernels/base/simd.hpp"
#include "kernels/orbit/cpu/sweep.hpp"
#include "kernels/table/cpu/ray_wavefront.hpp"
#include "kernels/table/cpu/wavefront.hpp"
#include "tests/support/tested.hpp"

namespace nimbit::test {

u64 affordable(u64 usual) { return usual; }

CensusBackend tested_census(const CensusJob& job, CensusTiling tiling) {
  return cpu::make_census_backend(job, tiling);
}

std::unique_ptr<SmallTableEngine> tested_small_tables() {
  return std::make_unique<SmallTableEngine>();
}

std::unique_ptr<SweepBackend> tested_sweep(const SweepJob& job, SweepTiling tiling) {
  return cpu::make_sweep_backend(job, tiling);
}

std::unique_ptr<Wavefront> tested_wavefront(const Geometry& geometry, TableTiling tiling,
                                            bool keep_cells) {
  if (!geometry.rays.empty())
    return cpu::make_ray_wavefront(geometry, cpu::plan_rays(geometry, tiling, 1));
  return cpu::make_wavefront(geometry, cpu::plan_wavefront(geometry, tiling, keep_cells, 1));
}

std::unique_ptr<SieveEngine> tested_sieve_engine(double /*pool_bytes*/, u64 /*least_work*/) {
  return nullptr;
}

std::string why_no_compiled_kernel() { return ""; }

bool wavefront_takes_ray_outcomes() { return false; }

}  // namespace nimbit::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (testing::GTEST_FLAG(list_tests)) return RUN_ALL_TESTS();
  int status = 0;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::cout << "SIMD level " << nimbit::cpu::simd_level() << '\n';
    status |= RUN_ALL_TESTS();
    if (std::getenv("NIMBIT_TEST_BEST_SIMD_ONLY") != nullptr) break;
  }
  return status;
}
