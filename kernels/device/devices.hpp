// The CUDA back end as the host sees it. A build without CUDA has these too, and finds no device.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/census/engine.hpp"
#include "kernels/move_sieve/engine.hpp"
#include "kernels/orbit/engine.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {

class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

struct Device {
  std::string name;
  int major = 0;  // compute capability
  int minor = 0;
  u64 memory = 0;
};

struct Survey {
  std::vector<Device> devices;
  std::string problem;      // why there is none
  bool suspicious = false;  // there seems to be a device, but it cannot be used
};

Survey survey_devices();

// For this thread. What is made from now on belongs to that device.
void use_device(int device);
int current_device();

// `engines` is how many will share the device's memory.
std::unique_ptr<SweepBackend> make_sweep_backend(const SweepJob& job, SweepTiling tiling,
                                                 unsigned engines);
std::unique_ptr<CensusBackend> make_census_backend(const CensusJob& job, CensusTiling tiling,
                                                   unsigned engines);

// For estimates. It makes no CUDA call.
u64 levels_in_a_launch(const Geometry& geometry);

// For two dimensions or more. Throws TooBig if no band fits the device.
std::unique_ptr<Wavefront> make_wavefront(const Geometry& geometry, TableTiling tiling,
                                          bool keep_cells);
std::unique_ptr<Wavefront> make_ray_wavefront(const Geometry& geometry, TableTiling tiling);

// Throws TooBig unless the pool fits. A `least_work` of 0 is left to it.
std::unique_ptr<SieveEngine> make_sieve_engine(double pool_bytes, u64 least_work);

}  // namespace nimbit::cuda
