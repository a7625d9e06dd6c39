// Runs the kernel tests on the CUDA back end: the real one or the emulated one, whichever is
// linked.
#include <gtest/gtest.h>

#include <iostream>

#include "kernels/device/devices.hpp"
#include "tests/support/tested.hpp"

namespace nimbit::test {

u64 affordable(u64 usual) { return divide_up(usual, NIMBIT_TEST_SLOWDOWN); }

CensusBackend tested_census(const CensusJob& job, CensusTiling tiling) {
  return cuda::make_census_backend(job, tiling, 2);
}

std::unique_ptr<SmallTableEngine> tested_small_tables() { return cuda::make_small_table_engine(); }

std::unique_ptr<SweepBackend> tested_sweep(const SweepJob& job, SweepTiling tiling) {
  return cuda::make_sweep_backend(job, tiling, 2);
}

std::unique_ptr<Wavefront> tested_wavefront(const Geometry& geometry, TableTiling tiling,
                                            bool keep_cells) {
  if (!geometry.rays.empty()) return cuda::make_ray_wavefront(geometry, tiling);
  return cuda::make_wavefront(geometry, tiling, keep_cells);
}

std::unique_ptr<SieveEngine> tested_sieve_engine(double pool_bytes, u64 least_work) {
  return cuda::make_sieve_engine(pool_bytes, least_work);
}

std::string why_no_compiled_kernel() try {
  static_cast<void>(cuda::describe_nvrtc());
  return "";
} catch (const KernelError& error) {
  return error.what();
}

bool wavefront_takes_ray_outcomes() { return true; }

}  // namespace nimbit::test

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  testing::InitGoogleTest(&argc, argv);
  if (const auto inventory = nimbit::cuda::list_devices(); inventory.devices.empty()) {
    std::cout << "skipped: " << inventory.problem << '\n';
    return kSkipped;
  }
  return RUN_ALL_TESTS();
}
