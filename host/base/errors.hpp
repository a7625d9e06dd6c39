// The ways in which a job can fail. Each has its own exit code, and a message of one line.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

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

// Is told of what does not stop a job, but may make its result other than the user meant.
using Warn = std::function<void(const std::string&)>;

inline void ignore_warning(const std::string& /*text*/) {}

}  // namespace nimbit
