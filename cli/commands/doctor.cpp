// nimbit doctor
#include <fmt/format.h>

#include "cli/command.hpp"
#include "host/api/doctor.hpp"
#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/io/output.hpp"
#include "kernels/base/simd.hpp"
#include "kernels/device/devices.hpp"

namespace nimbit::cli {
namespace {

ExitCode run() {
  StreamOutput output;
  output.write(fmt::format("nimbit {}\ncpu: {}, {} cores, {} of memory free\n", NIMBIT_VERSION,
                           cpu::simd_level(), usable_cores(), describe_bytes(usable_memory())));
  const cuda::Survey survey = cuda::survey_devices();
  if (survey.devices.empty()) output.write(fmt::format("cuda: no device: {}\n", survey.problem));
  for (std::size_t i = 0; i < survey.devices.size(); ++i) {
    const cuda::Device& device = survey.devices[i];
    output.write(fmt::format("cuda: device {}, {}, compute capability {}.{}, {}\n", i, device.name,
                             device.major, device.minor,
                             describe_bytes(static_cast<double>(device.memory))));
  }
  ExitCode code = kDone;
  const auto test = [&](Backend backend, int device) {
    std::string verdict = "passed";
    try {
      if (backend == Backend::kCuda) cuda::use_device(device);
      self_test(backend);
    } catch (const std::runtime_error& error) {
      verdict = fmt::format("FAILED: {}", error.what());
      code = dynamic_cast<const Mismatch*>(&error) != nullptr ? kWrongValue : kMachineFailed;
    }
    if (backend == Backend::kCuda) verdict += fmt::format(" (device {})", device);
    output.write(fmt::format("self-test {}: {}\n", name_of(backend), verdict));
  };
  test(Backend::kReference, 0);
  test(Backend::kCpu, 0);
  for (std::size_t i = 0; i < survey.devices.size(); ++i) test(Backend::kCuda, static_cast<int>(i));
  if (survey.devices.empty()) output.write("self-test cuda: skipped\n");
  output.finish();
  return code;
}

}  // namespace

Command doctor_command() {
  return {
      "doctor", "List the devices and the SIMD level, and test each back end", {}, {"doctor"}, run};
}

}  // namespace nimbit::cli
