// Assertions, and the one exception that kernels throw for a failure that is no bug.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

// States a precondition, in any build. A job that breaks one ends with an error that names the bug.
#define NIMBIT_ASSERT(condition) \
  ((condition) ? void() : ::nimbit::fail_assertion(#condition, __func__))

namespace nimbit {

[[noreturn, gnu::cold]] inline void fail_assertion(const char* condition, const char* function) {
  throw std::logic_error(std::string("a bug in nimbit: ") + function + " needs " + condition);
}

// The host recovers from this error where its kind allows.
class KernelError : public std::runtime_error {
 public:
  enum Kind : std::uint8_t {
    kDeviceFailed,
    kOutOfMemory,  // an allocation on a device failed; a smaller one may succeed
    kTooBig,       // the job passes a limit of this back end
  };

  explicit KernelError(const std::string& message, Kind kind = kDeviceFailed)
      : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace nimbit
