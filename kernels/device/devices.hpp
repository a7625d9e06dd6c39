// Lists and selects CUDA devices. A build without CUDA has these functions too, and finds none.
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

struct Inventory {
  std::vector<Device> devices;
  std::string problem;      // why `devices` is empty
  bool suspicious = false;  // there seems to be a device, but it cannot be used
};

Inventory list_devices();

// Selects the calling thread's device. Streams and memory that it then creates belong to it.
void use_device(int device);
int current_device();

}  // namespace nimbit::cuda
