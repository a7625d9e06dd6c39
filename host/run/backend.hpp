// Chooses the back end for a job, and its devices.
#pragma once

#include <functional>

#include "host/run/options.hpp"

namespace nimbit {

struct BackendChoice {
  Backend main;
  Backend cross;  // for a cross-check: another back end if there is one, else the CPU again

  // Those that passed their self-test. With none, work for CUDA goes to the thread's current one.
  std::vector<int> devices{};

  std::string remark{};  // on how the choice was made, if it was by timing
};

enum class DeviceUse : u8 { kOne, kAll };

// What choose_backend() has to know of a job.
struct DeviceOffer {
  // The job's own rough guess at whether a device would help, so that a small job never wakes one.
  bool may_gain = false;

  // Runs the job's kernels on the current device, and throws if they fail.
  std::function<void()> self_test = [] {};

  // Times short pieces of the job, and returns the seconds that all of it would take there. No
  // guess is right for every card, so `auto` goes by this if the job has it.
  std::function<double(const BackendChoice&)> estimate{};

  DeviceUse use = DeviceUse::kOne;
};

// Throws MachineFailure if `cuda` was asked for and cannot be had.
BackendChoice choose_backend(const RunOptions& options, const DeviceOffer& offer);

// Returns the seconds that one more unit of work takes. It times run(units) from `least` units up,
// but not past `most`, until the work outweighs what each call spends on getting ready.
double seconds_for_each(u64 least, u64 most, const std::function<void(u64)>& run);

// The report of work that only the host does. Throws MachineFailure if `cuda` was asked for and
// cannot be had, as for any other job.
RunReport host_report(const RunOptions& options, std::string remark);

// Does `work` on the device that serves this worker, if there is one, and names it in a failure.
void on_device_of(const BackendChoice& choice, unsigned worker, const std::function<void()>& work);

// For a job that the device cannot hold: a Refusal if the device was asked for, else a warning,
// and `backend` becomes the CPU.
void leave_device(Backend& backend, const RunOptions& options, const std::exception& cause);

// For RunReport::cross-check.
std::string describe_cross_check(const BackendChoice& choice);

}  // namespace nimbit
