#include "host/run/backend.hpp"

#include <fmt/format.h>

#include "host/run/errors.hpp"
#include "kernels/cuda/backend.hpp"

namespace nimbit {
namespace {

std::string name_device(int device) {
  // After some faults the runtime answers nothing more.
  try {
    return fmt::format("device {} ({})", device,
                       cuda::survey_devices().devices.at(static_cast<std::size_t>(device)).name);
  } catch (const std::exception&) {
    return fmt::format("device {}", device);
  }
}

// A device that was asked for has to work; otherwise the job does without it.
void report_problem(const RunOptions& options, const std::string& problem, bool worth_a_warning) {
  if (options.backend == Backend::kCuda) {
    throw MachineFailure("no usable CUDA device: " + problem + "; use --backend cpu");
  }
  if (worth_a_warning && options.warn) options.warn(problem + "; doing without it");
}

std::vector<int> visible_devices(const RunOptions& options) {
  cuda::Survey survey;
  try {
    survey = cuda::survey_devices();
  } catch (const cuda::DeviceError& error) {
    survey = {{}, error.what(), true};
  }
  const auto count = static_cast<int>(survey.devices.size());
  if (count == 0) {
    report_problem(options, survey.problem, survey.suspicious);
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

std::vector<int> sound_devices(const RunOptions& options, const std::function<void()>& self_test,
                               DeviceUse use) {
  std::vector<int> sound;
  for (const int device : visible_devices(options)) {
    try {
      cuda::use_device(device);
      self_test();
    } catch (const std::runtime_error& error) {
      report_problem(options,
                     fmt::format("{} failed its self-test: {}", name_device(device), error.what()),
                     true);
      continue;
    }
    sound.push_back(device);
    if (use == DeviceUse::kOne) break;
  }
  return sound;
}

}  // namespace

BackendChoice choose_backend(const RunOptions& options, bool device_gains,
                             const std::function<void()>& self_test, DeviceUse use) {
  if (use == DeviceUse::kOne && options.devices.size() > 1)
    throw Refusal("only sweeps and censuses spread over several devices; give --devices one");
  if (options.backend == Backend::kReference) return {Backend::kReference, Backend::kCpu};
  const bool wanted =
      options.backend == Backend::kCuda || (options.backend == Backend::kAuto && device_gains);
  if (!wanted && options.verify != Verify::kCross) return {Backend::kCpu, Backend::kCpu};
  std::vector<int> devices = sound_devices(options, self_test, use);
  if (devices.empty()) return {Backend::kCpu, Backend::kCpu};
  return {wanted ? Backend::kCuda : Backend::kCpu, wanted ? Backend::kCpu : Backend::kCuda,
          std::move(devices)};
}

RunReport host_report(const RunOptions& options, std::string remark) {
  if (options.backend == Backend::kCuda) choose_backend(options, false, [] {});
  RunReport report;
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
  } catch (const cuda::OutOfMemory& error) {
    throw cuda::OutOfMemory(named(error));
  } catch (const cuda::DeviceError& error) {
    throw cuda::DeviceError(named(error));
  } catch (const Mismatch& error) {
    throw Mismatch(named(error));
  }
}

void leave_device(Backend& backend, const RunOptions& options, const std::exception& cause) {
  if (options.backend == Backend::kCuda) {
    throw Refusal(std::string(cause.what()) + "; make the box smaller, or use --backend cpu");
  }
  if (options.warn) options.warn(std::string(cause.what()) + "; using the CPU");
  backend = Backend::kCpu;
}

std::string describe_twin(const BackendChoice& choice) {
  return choice.twin == choice.main ? "a second tiling" : name_of(choice.twin);
}

}  // namespace nimbit
