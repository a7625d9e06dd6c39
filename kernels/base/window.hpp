// A window is a range of consecutive arguments: values of m, ranks of move sets, or cell numbers.
#pragma once

#include "kernels/base/integers.hpp"

namespace nimbit {

struct Window {
  u64 first = 1;
  u64 count = 0;

  [[nodiscard]] u64 last() const { return first + count - 1; }
  [[nodiscard]] bool holds(u64 item) const { return item - first < count; }

  bool operator==(const Window&) const = default;
};

}  // namespace nimbit
