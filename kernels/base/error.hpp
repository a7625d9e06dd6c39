// The one exception that kernels throw. The host recovers from it where its kind allows.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace nimbit {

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
