// Takes the place of the CUDA back end in a build without nvcc.
#include "kernels/device/devices.hpp"

namespace nimbit::cuda {
namespace {

constexpr const char* kProblem = "this nimbit was built without CUDA";

}  // namespace

Survey survey_devices() { return {{}, kProblem, false}; }

void use_device(int /*device*/) { throw DeviceError(kProblem); }

int current_device() { throw DeviceError(kProblem); }

std::unique_ptr<SweepBackend> make_sweep_backend(const SweepJob& /*job*/, SweepTiling /*tiling*/,
                                                 unsigned /*engines*/) {
  throw DeviceError(kProblem);
}

std::unique_ptr<CensusBackend> make_census_backend(const CensusJob& /*job*/,
                                                   CensusTiling /*tiling*/, unsigned /*engines*/) {
  throw DeviceError(kProblem);
}

u64 levels_in_a_launch(const Geometry& /*geometry*/) { return 1; }

std::unique_ptr<Wavefront> make_wavefront(const Geometry& /*geometry*/, TableTiling /*tiling*/,
                                          bool /*keep_cells*/) {
  throw DeviceError(kProblem);
}

std::unique_ptr<Wavefront> make_ray_wavefront(const Geometry& /*geometry*/,
                                              TableTiling /*tiling*/) {
  throw DeviceError(kProblem);
}

std::unique_ptr<SieveEngine> make_sieve_engine(double /*pool_bytes*/, u64 /*least_work*/) {
  throw DeviceError(kProblem);
}

}  // namespace nimbit::cuda
