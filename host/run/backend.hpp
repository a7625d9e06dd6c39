// Chooses the back end for a job, and its devices.
#pragma once

#include <functional>

#include "host/run/options.hpp"

namespace nimbit {

struct BackendChoice {
  Backend main;
  Backend cross;  // for a cross-check: another back end if there is one, else the CPU again

  // The devices that passed their self-test. If empty, CUDA uses the thread's current device.
  std::vector<int> devices{};

  std::string remark{};  // on how the choice was made, if it was by timing
};

enum class DeviceUse : u8 { kOne, kAll };

struct DeviceOffer {
  // A rough guess at whether a device would help, so that a small job never initialises one.
  bool may_gain = false;

  // Runs the job's kernels on the current device, and throws if they fail.
  std::function<void()> self_test = [] {};

  // Times short pieces of the job, and returns the seconds that all of it would take there. No
  // guess is right for every card, so `auto` goes by this if the job has it. The CPU is timed
  // first.
  std::function<double(const BackendChoice&)> estimate{};

  DeviceUse use = DeviceUse::kOne;
};

// Throws MachineFailure if `cuda` was asked for and cannot be had.
BackendChoice choose_backend(const RunOptions& options, const DeviceOffer& offer);

// Returns the seconds that one more unit of work takes. It times run(units) for growing `units`,
// from `least` to at most `most`, until the work outweighs the fixed cost of a call.
double seconds_for_each(u64 least, u64 most, const std::function<void(u64)>& run);

// The report of work that only the host does. Throws MachineFailure if `cuda` was asked for and
// cannot be had, as for any other job.
Report host_report(const RunOptions& options, std::string remark);

// Does `work` on the device that serves this worker, if there is one, and names it in a failure.
void on_device_of(const BackendChoice& choice, unsigned worker, const std::function<void()>& work);

// Handles a job that is too big for the device. Throws a Refusal if the device was asked for;
// otherwise warns, and sets `backend` to the CPU.
void leave_device(Backend& backend, const RunOptions& options, const std::exception& cause);

// Names what the cross-check runs on, for Report::compared_with.
std::string describe_cross_check(const BackendChoice& choice);

}  // namespace nimbit
