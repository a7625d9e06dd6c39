// nimbit doctor
#include <fmt/format.h>

#include "cli/command.hpp"
#include "host/base/machine.hpp"

namespace nimbit::cli {

ExitCode run(const options::DoctorArguments& /*given*/) {
  using enum Settings::Backend;
  const Machine machine = survey_machine();
  print(fmt::format("nimbit {}\ncpu: {}, {} cores, {} of memory free\n", version(),
                    machine.simd_level, machine.cores, describe_bytes(machine.free_memory)));
  if (machine.devices.empty()) print(fmt::format("cuda: no device: {}\n", machine.why_no_device));
  int devices = 0;
  for (const Machine::Device& device : machine.devices) {
    print(fmt::format("cuda: device {}, {}, compute capability {}.{}, {}\n", devices++, device.name,
                      device.major, device.minor,
                      describe_bytes(static_cast<double>(device.memory))));
  }
  print(machine.nvrtc.empty() ? fmt::format("nvrtc: none: {}\n", machine.why_no_nvrtc)
                              : fmt::format("nvrtc: {}\n", machine.nvrtc));
  ExitCode code = kDone;
  const auto test = [&](Settings::Backend backend, int device) {
    std::string verdict = "passed";
    try {
      self_test(backend, device);
    } catch (const Error& error) {
      verdict = fmt::format("FAILED: {}", error.what());
      code = error.kind() == Error::Kind::kWrongValue ? kWrongValue : kMachineFailed;
    }
    if (backend == kCuda) verdict += fmt::format(" (device {})", device);
    print(fmt::format("self-test {}: {}\n", name_of(backend), verdict));
  };
  test(kReference, 0);
  test(kCpu, 0);
  for (int device = 0; device < devices; ++device) test(kCuda, device);
  if (devices == 0) print("self-test cuda: skipped\n");
  return code;
}

}  // namespace nimbit::cli
