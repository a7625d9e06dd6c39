// Takes the place of the CUDA back end in a build without nvcc.
#include "kernels/census/engine.hpp"
#include "kernels/census/small_table.hpp"
#include "kernels/device/devices.hpp"
#include "kernels/move_sieve/engine.hpp"
#include "kernels/orbit/engine.hpp"
#include "kernels/orbit/terms.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {

constexpr const char* kProblem = "this nimbit was built without CUDA";

Inventory list_devices() { return {.devices = {}, .problem = kProblem}; }

void use_device(int /*device*/) { throw KernelError(kProblem); }

int current_device() { throw KernelError(kProblem); }

std::unique_ptr<SweepBackend> make_sweep_backend(const SweepJob& /*job*/, SweepTiling /*tiling*/,
                                                 unsigned /*engines*/) {
  throw KernelError(kProblem);
}

std::unique_ptr<TermEngine> make_term_engine(u64 /*most_terms*/) { throw KernelError(kProblem); }

CensusBackend make_census_backend(const CensusJob& /*job*/, CensusTiling /*tiling*/,
                                  unsigned /*engines*/) {
  throw KernelError(kProblem);
}

std::unique_ptr<SmallTableEngine> make_small_table_engine() { throw KernelError(kProblem); }

u64 levels_in_a_launch(const Geometry& /*geometry*/) { return 1; }

u64 game_tile_rows(const Geometry& /*geometry*/) { return 0; }

double game_compile_seconds(const Geometry& /*geometry*/) { throw KernelError(kProblem); }

void prepare_game_kernel(const Geometry& /*geometry*/, const Cancelled& /*cancelled*/) {
  throw KernelError(kProblem);
}

std::string describe_nvrtc() { throw KernelError(kProblem); }

std::unique_ptr<Wavefront> make_wavefront(const Geometry& /*geometry*/, TableTiling /*tiling*/,
                                          bool /*keep_cells*/) {
  throw KernelError(kProblem);
}

std::unique_ptr<Wavefront> make_ray_wavefront(const Geometry& /*geometry*/,
                                              TableTiling /*tiling*/) {
  throw KernelError(kProblem);
}

std::unique_ptr<SieveEngine> make_sieve_engine(double /*pool_bytes*/, u64 /*least_work*/) {
  throw KernelError(kProblem);
}

}  // namespace nimbit::cuda
