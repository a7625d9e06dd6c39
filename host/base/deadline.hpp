// The time that a search may take.
#pragma once

#include <limits>
#include <stdexcept>
#include <string>

#include "host/base/stopwatch.hpp"

namespace nimbit {

class OutOfTime : public std::runtime_error {
 public:
  explicit OutOfTime(const std::string& why = "the time allowed ran out")
      : std::runtime_error(why) {}
};

class Deadline {
 public:
  explicit Deadline(double seconds = std::numeric_limits<double>::infinity()) : seconds_(seconds) {}

  [[nodiscard]] double seconds_left() const { return seconds_ - stopwatch_.seconds(); }

  void check() const {
    if (seconds_left() < 0) throw OutOfTime();
  }

  // For loops whose turns cost less than a look at the clock. A turn takes about `steps` steps.
  void tick(std::size_t steps = 1) const {
    constexpr std::size_t kStepsBetweenLooks = 1 << 12;
    if ((steps_ += steps) < kStepsBetweenLooks) return;
    steps_ = 0;
    check();
  }

 private:
  Stopwatch stopwatch_;
  double seconds_;
  mutable std::size_t steps_ = 0;
};

}  // namespace nimbit
