#include "host/run/backend.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "host/base/machine.hpp"
#include "kernels/device/devices.hpp"

namespace nimbit {
namespace {

std::string name_device(int device) {
  // After some faults, every further call to the CUDA runtime fails.
  try {
    return fmt::format("device {} ({})", device,
                       cuda::list_devices().devices.at(static_cast<std::size_t>(device)).name);
  } catch (const std::exception&) {
    return fmt::format("device {}", device);
  }
}

// A job that was asked to use a device has to; any other does without.
void report_no_device(const RunOptions& options, const std::string& problem, bool worth_a_warning) {
  if (options.backend == Backend::kCuda) {
    throw MachineFailure("no usable CUDA device: " + problem, "use `backend` cpu");
  }
  if (worth_a_warning) options.warn(problem + "; doing without a device");
}

std::vector<int> visible_devices(const RunOptions& options) {
  cuda::Inventory inventory;
  try {
    inventory = cuda::list_devices();
  } catch (const KernelError& error) {
    inventory = {.devices = {}, .problem = error.what(), .suspicious = true};
  }
  const auto count = static_cast<int>(inventory.devices.size());
  if (count == 0) {
    report_no_device(options, inventory.problem, inventory.suspicious);
    return {};
  }
  std::vector<int> devices = options.devices;
  for (const int device : devices) {
    if (device < count) continue;
    throw MachineFailure(fmt::format(
        "there is no device {}: the last is {}; nimbit doctor lists them", device, count - 1));
  }
  for (int device = 0; options.devices.empty() && device < count; ++device)
    devices.push_back(device);
  return devices;
}

// The devices that pass the self-test. One that fails is left out, unless the user named it. Each
// is slow to initialise, so several start in parallel.
std::vector<int> sound_devices(const RunOptions& options, const std::vector<int>& visible,
                               const DeviceOffer& offer) {
  const bool at_once = offer.use == DeviceUse::kAll && visible.size() > 1;
  std::vector<std::future<void>> tests;
  tests.reserve(visible.size());
  for (const int device : visible) {
    tests.push_back(std::async(at_once ? std::launch::async : std::launch::deferred, [&, device] {
      cuda::use_device(device);
      offer.self_test();
    }));
  }
  std::vector<int> sound;
  std::vector<std::string> failures;
  for (std::size_t i = 0; i < visible.size(); ++i) {
    try {
      tests[i].get();
      sound.push_back(visible[i]);
      if (offer.use == DeviceUse::kOne) break;
    } catch (const std::runtime_error& error) {
      check_not_stopped(options.stop);
      failures.push_back(
          fmt::format("{} failed its self-test: {}", name_device(visible[i]), error.what()));
      if (!options.devices.empty() && options.backend == Backend::kCuda)
        throw MachineFailure(failures.back(), "leave it out of `devices`");
    }
  }
  if (sound.empty()) {
    report_no_device(options, fmt::to_string(fmt::join(failures, "; ")), true);
  } else {
    for (const std::string& failure : failures) options.warn(failure + "; doing without it");
  }
  return sound;
}

// The job's estimated time on the devices; infinite if they cannot run even a piece of it.
double device_seconds(const RunOptions& options, const DeviceOffer& offer,
                      const std::vector<int>& devices) {
  try {
    return offer.estimate({Backend::kCuda, Backend::kCpu, devices});
  } catch (const std::runtime_error& error) {
    check_not_stopped(options.stop);
    options.warn(std::string(error.what()) + "; using the CPU");
    return HUGE_VAL;
  }
}

}  // namespace

BackendChoice choose_backend(const RunOptions& options, const DeviceOffer& offer) {
  if (offer.use == DeviceUse::kOne && options.devices.size() > 1)
    throw Refusal("only sweeps and censuses spread over several devices", "give `devices` one");
  if (options.backend == Backend::kReference) return {Backend::kReference, Backend::kCpu};
  const bool may_choose = options.backend == Backend::kAuto && offer.may_gain;
  bool on_device = options.backend == Backend::kCuda || may_choose;
  const bool cross_checked = options.verify == Verify::kCross;
  const std::vector<int> visible =
      on_device || cross_checked ? visible_devices(options) : std::vector<int>();
  if (visible.empty()) return {Backend::kCpu, Backend::kCpu};
  // The CPU is timed while the devices initialise, since it would otherwise be idle.
  std::future<double> cpu_trial;
  if (may_choose && offer.estimate)
    cpu_trial =
        std::async(std::launch::async, offer.estimate, BackendChoice{Backend::kCpu, Backend::kCpu});
  std::vector<int> devices = sound_devices(options, visible, offer);
  if (devices.empty()) return {Backend::kCpu, Backend::kCpu};
  std::string remark;
  if (cpu_trial.valid()) {
    const double on_cpu = cpu_trial.get();
    const double on_cuda = device_seconds(options, offer, devices);
    if (std::isinf(on_cuda)) return {Backend::kCpu, Backend::kCpu};
    on_device = on_cuda < on_cpu;
    remark = fmt::format("timed pieces promised {} on cpu and {} on cuda", describe_seconds(on_cpu),
                         describe_seconds(on_cuda));
  }
  if (on_device) return {Backend::kCuda, Backend::kCpu, std::move(devices), remark};
  if (cross_checked) return {Backend::kCpu, Backend::kCuda, std::move(devices), remark};
  return {Backend::kCpu, Backend::kCpu, {}, remark};
}

double seconds_for_each(u64 least, u64 most, const std::function<void(u64)>& run) {
  constexpr double kEnoughSeconds = 0.05;
  constexpr double kMostSeconds = 1;
  double overhead = HUGE_VAL;  // the shortest call so far
  for (u64 units = std::min(least, most);; units = units > most / 6 ? most : 6 * units) {
    const Stopwatch stopwatch;
    run(units);
    const double seconds = stopwatch.seconds();
    overhead = std::min(overhead, seconds);
    if (seconds >= kEnoughSeconds + 2 * overhead)
      return (seconds - overhead) / static_cast<double>(units);
    if (seconds >= kMostSeconds || units == most) return seconds / static_cast<double>(units);
  }
}

Report host_report(const RunOptions& options, std::string remark) {
  if (options.backend == Backend::kCuda) choose_backend(options, {});
  Report report;
  if (options.backend == Backend::kReference) report.backend = Backend::kReference;
  report.remark = std::move(remark);
  return report;
}

void on_device_of(const BackendChoice& choice, unsigned worker, const std::function<void()>& work) {
  if (choice.devices.empty()) return work();
  const int device = choice.devices[worker % choice.devices.size()];
  const auto named = [device](const std::exception& error) {
    return fmt::format("on {}: {}", name_device(device), error.what());
  };
  try {
    cuda::use_device(device);
    work();
  } catch (const KernelError& error) {
    throw KernelError(named(error), error.kind());
  } catch (const Mismatch& error) {
    throw Mismatch(named(error));
  }
}

void leave_device(Backend& backend, const RunOptions& options, const std::exception& cause) {
  if (options.backend == Backend::kCuda) {
    throw Refusal(std::string(cause.what()), "make the box smaller, or use `backend` cpu");
  }
  options.warn(std::string(cause.what()) + "; using the CPU");
  backend = Backend::kCpu;
}

std::string describe_cross_check(const BackendChoice& choice) {
  return choice.cross == choice.main ? "a second tiling" : name_of(choice.cross);
}

}  // namespace nimbit
