// The CUDA back end as the host sees it. A build without CUDA has these too, and finds no device.
#pragma once

#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/base/integers.hpp"

namespace nimbit::cuda {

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

}  // namespace nimbit::cuda
