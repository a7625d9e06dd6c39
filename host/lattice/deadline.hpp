// The time that a search may take.
#pragma once

#include <limits>
#include <stdexcept>

#include "host/run/stopwatch.hpp"

namespace nimbit::lattice {

class OutOfTime : public std::runtime_error {
 public:
  OutOfTime() : std::runtime_error("the time allowed ran out") {}
};

class Deadline {
 public:
  explicit Deadline(double seconds = std::numeric_limits<double>::infinity()) : seconds_(seconds) {}

  [[nodiscard]] double seconds_left() const { return seconds_ - stopwatch_.seconds(); }

  void check() const {
    if (seconds_left() < 0) throw OutOfTime();
  }

  // For loops whose steps cost less than a look at the clock.
  void tick() const {
    if (++ticks_ % 1024 == 0) check();
  }

 private:
  Stopwatch stopwatch_;
  double seconds_;
  mutable unsigned ticks_ = 0;
};

}  // namespace nimbit::lattice
