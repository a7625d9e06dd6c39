// Chooses the back end for a job.
#pragma once

#include <functional>

#include "host/run/options.hpp"

namespace nimbit {

struct BackendChoice {
  Backend main;
  Backend twin;  // for a cross-check: another back end if there is one, else the CPU again
};

// `device_gains` is the job's own estimate, so that a small job never wakes the driver.
// `self_test` runs the job's kernels on the device, and throws if they fail.
// Throws MachineFailure if `cuda` was asked for and cannot be had.
BackendChoice choose_backend(const RunOptions& options, bool device_gains,
                             const std::function<void()>& self_test);

// For a job that the device cannot hold: a Refusal if the device was asked for, else a warning,
// and `backend` becomes the CPU.
void leave_device(Backend& backend, const RunOptions& options, const std::exception& cause);

const char* name_of(Backend backend);
const char* name_of(Verify verify);

// For RunReport::twin.
std::string describe_twin(BackendChoice choice);

}  // namespace nimbit
