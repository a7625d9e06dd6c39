// Bounds on the value of a formula, from bounds on its inputs. They may be far from tight, but they
// are never wrong, except that they say nothing of a failure.
#pragma once

#include <span>

#include "kernels/rows/formula.hpp"

namespace nimbit {

struct Interval {
  // An end of this size stands for infinity.
  static constexpr i128 kInfinite = i128{1} << 125;

  i128 low = -kInfinite;
  i128 high = kInfinite;

  [[nodiscard]] bool is_zero() const { return low == 0 && high == 0; }
  [[nodiscard]] bool lacks_zero() const { return low > 0 || high < 0; }
};

Interval bounds_of(const Formula& formula, std::span<const Interval> inputs);

}  // namespace nimbit
