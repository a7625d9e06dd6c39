// nimbit doctor
#include <fmt/format.h>

#include "cli/command.hpp"
#include "host/io/output.hpp"
#include "host/run/backend.hpp"
#include "host/run/errors.hpp"
#include "host/run/machine.hpp"
#include "host/self_test.hpp"
#include "kernels/cpu/simd.hpp"
#include "kernels/cuda/backend.hpp"

namespace nimbit::cli {
namespace {

ExitCode run() {
  Output output("", false);
  output.write(fmt::format("nimbit {}\ncpu: {}, {} cores, {} of memory free\n", NIMBIT_VERSION,
                           cpu::simd_level(), usable_cores(), describe_bytes(usable_memory())));
  const cuda::Survey survey = cuda::survey_devices();
  if (survey.devices.empty()) output.write(fmt::format("cuda: no device: {}\n", survey.problem));
  for (const cuda::Device& device : survey.devices) {
    output.write(fmt::format("cuda: {}, compute capability {}.{}, {}\n", device.name, device.major,
                             device.minor, describe_bytes(static_cast<double>(device.memory))));
  }
  ExitCode code = kDone;
  for (const Backend backend : {Backend::kReference, Backend::kCpu, Backend::kCuda}) {
    std::string verdict = "passed";
    try {
      if (backend == Backend::kCuda && survey.devices.empty()) {
        verdict = "skipped";
      } else {
        self_test(backend);
      }
    } catch (const std::runtime_error& error) {
      verdict = fmt::format("FAILED: {}", error.what());
      code = dynamic_cast<const Mismatch*>(&error) != nullptr ? kWrongValue : kMachineFailed;
    }
    output.write(fmt::format("self-test {}: {}\n", name_of(backend), verdict));
  }
  output.finish();
  return code;
}

}  // namespace

Command doctor_command() {
  return {
      "doctor", "List the devices and the SIMD level, and test each back end", {}, {"doctor"}, run};
}

}  // namespace nimbit::cli
