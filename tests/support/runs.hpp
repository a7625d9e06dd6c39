// Random ways to run a job, on whatever back ends the test program has.
#pragma once

#include "host/io/output.hpp"
#include "host/run/options.hpp"
#include "kernels/device/devices.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {

inline std::string bytes_of(const std::function<void(Output&)>& write) {
  std::string bytes;
  Consumer output([&](std::string_view piece) { bytes += piece; });
  write(output);
  return bytes;
}

inline RunOptions by_reference() {
  RunOptions run;
  run.backend = Backend::kReference;
  return run;
}

// A device is slow to emulate, so it gets only one round in so many.
inline constexpr u64 kDeviceRounds = 20;

// The program on the emulated device skips the other rounds, which the one without a device runs.
inline bool skips(bool on_device) {
  const auto devices = cuda::list_devices().devices;
  return !on_device && !devices.empty() && devices[0].name == "emulator";
}

inline RunOptions random_run(Random& random, u64 round) {
  RunOptions run;
  const bool present = !cuda::list_devices().devices.empty();
  const bool device = present && round % kDeviceRounds == 0;
  run.backend = device ? Backend::kCuda : Backend::kCpu;
  run.threads = static_cast<unsigned>(random.between(1, 5));
  run.verify = static_cast<Verify>(random.between(0, 3));
  // A cross-check would bring the device in too.
  if (present && !device && run.verify == Verify::kCross) run.verify = Verify::kSample;
  run.seed = round;
  return run;
}

inline RunOptions checked_by(Verify verify, u64 seed) {
  return {.backend = Backend::kCpu, .threads = 2, .verify = verify, .seed = seed};
}

}  // namespace nimbit::test
