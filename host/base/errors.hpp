// The ways in which a job can fail. Each has its own exit code, and a message of one line.
#pragma once

#include <functional>
#include <string>

#include "host/include/nimbit/error.hpp"
#include "kernels/base/error.hpp"

namespace nimbit {

// An Error that a catch clause can tell from the other kinds.
template <Error::Kind kKind>
class ErrorOf : public Error {
 public:
  explicit ErrorOf(const std::string& cause, const std::string& hint = "")
      : Error(kKind, cause, hint) {}
};

// Verification found a wrong value.
using Mismatch = ErrorOf<Error::Kind::kWrongValue>;

// The job was turned down before any work.
using Refusal = ErrorOf<Error::Kind::kRefused>;

// The disk, the memory or the device gave out.
using MachineFailure = ErrorOf<Error::Kind::kMachineFailed>;

// A method cannot answer in the time or the memory that there is. Another one may.
using Undecided = ErrorOf<Error::Kind::kUndecided>;

// Is told of what does not stop a job, but may make its result other than the user meant.
using Warn = std::function<void(const std::string&)>;

inline void ignore_warning(const std::string& /*text*/) {}

}  // namespace nimbit
