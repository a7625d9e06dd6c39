#include "host/run/backend.hpp"

#include <array>

#include "host/run/errors.hpp"
#include "kernels/cuda/backend.hpp"

namespace nimbit {
namespace {

struct Trial {
  std::string problem;  // empty if the device can be used
  bool worth_a_warning = false;
};

Trial try_device(const std::function<void()>& self_test) {
  try {
    const cuda::Survey survey = cuda::survey_devices();
    if (survey.devices.empty()) return {survey.problem, survey.suspicious};
    self_test();
    return {};
  } catch (const std::runtime_error& error) {
    return {std::string("the device failed its self-test: ") + error.what(), true};
  }
}

}  // namespace

BackendChoice choose_backend(const RunOptions& options, bool device_gains,
                             const std::function<void()>& self_test) {
  if (options.backend == Backend::kReference) return {Backend::kReference, Backend::kCpu};
  const bool wanted =
      options.backend == Backend::kCuda || (options.backend == Backend::kAuto && device_gains);
  if (!wanted && options.verify != Verify::kCross) return {Backend::kCpu, Backend::kCpu};
  const Trial trial = try_device(self_test);
  if (trial.problem.empty()) {
    return wanted ? BackendChoice{Backend::kCuda, Backend::kCpu}
                  : BackendChoice{Backend::kCpu, Backend::kCuda};
  }
  if (options.backend == Backend::kCuda) {
    throw MachineFailure("no usable CUDA device: " + trial.problem + "; use --backend cpu");
  }
  if (trial.worth_a_warning && options.warn) options.warn(trial.problem + "; using the CPU");
  return {Backend::kCpu, Backend::kCpu};
}

void leave_device(Backend& backend, const RunOptions& options, const std::exception& cause) {
  if (options.backend == Backend::kCuda) {
    throw Refusal(std::string(cause.what()) + "; make the box smaller, or use --backend cpu");
  }
  if (options.warn) options.warn(std::string(cause.what()) + "; using the CPU");
  backend = Backend::kCpu;
}

const char* name_of(Backend backend) {
  return std::array{"auto", "cuda", "cpu", "reference"}.at(static_cast<std::size_t>(backend));
}

const char* name_of(Verify verify) {
  return std::array{"off", "sample", "cross", "full"}.at(static_cast<std::size_t>(verify));
}

std::string describe_twin(BackendChoice choice) {
  return choice.twin == choice.main ? "a second tiling" : name_of(choice.twin);
}

}  // namespace nimbit
