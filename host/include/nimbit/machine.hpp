// What nimbit finds on this machine, and whether it works there.
#pragma once

#include "settings.hpp"

namespace nimbit {

// "0.2.0"
NIMBIT_API const char* version();

struct Machine {
  struct Device {
    std::string name;
    int major;  // compute capability
    int minor;
    std::uint64_t memory;  // bytes
  };

  std::string simd_level;  // "AVX2", say
  unsigned cores;          // that this process may use
  double free_memory;      // bytes
  std::vector<Device> devices{};
  std::string why_no_device{};

  // NVRTC is the library that compiles a kernel for a game. One of these two is empty.
  std::string nvrtc{};  // its version and its file
  std::string why_no_nvrtc{};
};

NIMBIT_API Machine survey_machine();

// The bytes that this process may still use. Unlike survey_machine(), it wakes no device.
NIMBIT_API double free_memory();

// Runs all that a back end can do on small jobs with known answers, and throws an Error if it
// fails. `device` is for CUDA.
NIMBIT_API void self_test(Settings::Backend backend, int device = 0);

}  // namespace nimbit
