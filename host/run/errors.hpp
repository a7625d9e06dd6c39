// The ways in which a job can fail. Each has its own exit code, and a message of one line.
#pragma once

#include <stdexcept>

namespace nimbit {

// Verification found a wrong value.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The job was turned down before any work: what is wrong, and how to mend it.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The disk, the memory or the device gave out.
class MachineFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace nimbit
