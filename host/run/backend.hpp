// Chooses the back end for a job, and its devices.
#pragma once

#include <functional>

#include "host/run/options.hpp"

namespace nimbit {

struct BackendChoice {
  Backend main;
  Backend twin;  // for a cross-check: another back end if there is one, else the CPU again

  // Those that passed their self-test. With none, work for CUDA goes to the thread's current one.
  std::vector<int> devices{};
};

enum class DeviceUse : u8 { kOne, kAll };

// `device_gains` is the job's own estimate, so that a small job never wakes the driver.
// `self_test` runs the job's kernels on the current device, and throws if they fail.
// Throws MachineFailure if `cuda` was asked for and cannot be had.
BackendChoice choose_backend(const RunOptions& options, bool device_gains,
                             const std::function<void()>& self_test,
                             DeviceUse use = DeviceUse::kOne);

// The report of work that only the host does. Throws MachineFailure if `cuda` was asked for and
// cannot be had, as for any other job.
RunReport host_report(const RunOptions& options, std::string remark);

// Does `work` on the device that serves this worker, if there is one, and names it in a failure.
void on_device_of(const BackendChoice& choice, unsigned worker, const std::function<void()>& work);

// For a job that the device cannot hold: a Refusal if the device was asked for, else a warning,
// and `backend` becomes the CPU.
void leave_device(Backend& backend, const RunOptions& options, const std::exception& cause);

// For RunReport::twin.
std::string describe_twin(const BackendChoice& choice);

}  // namespace nimbit
