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

// Bounds on a condition, whose rows are passed over where the bounds decide it. An exact
// quotient counts as unknown here, so that its rows are evaluated, and a fraction among them is
// noticed.
Interval bounds_of_condition(const Formula& condition, std::span<const Interval> inputs);

}  // namespace nimbit
