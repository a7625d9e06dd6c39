// The time that a search may take, and the token by which another thread can stop it sooner.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <limits>
#include <stop_token>

#include "host/base/errors.hpp"
#include "host/base/stopwatch.hpp"

namespace nimbit {

inline void check_not_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Stopped();
}

// Returns whether it slept for the whole time.
inline bool sleep_unless_stopped(double seconds, const std::stop_token& stop) {
  constexpr double kLongestWait = 1e9;
  const std::chrono::duration<double> wait(std::min(seconds, kLongestWait));
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, wait,
                                                 [&] { return stop.stop_requested(); });
}

// The clock starts at construction.
class Deadline {
 public:
  static constexpr double kNever = std::numeric_limits<double>::infinity();

  explicit Deadline(double seconds = kNever, std::stop_token stop = {})
      : seconds_(seconds), stop_(std::move(stop)) {}

  // A deadline with the same start and stop token, and only a share of the time.
  [[nodiscard]] Deadline with_share(double share) const {
    Deadline earlier = *this;
    earlier.seconds_ *= share;
    return earlier;
  }

  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] double seconds_spent() const { return stopwatch_.seconds(); }

  // This and all below throw Stopped once the job has been asked to stop.
  [[nodiscard]] double seconds_left() const {
    check_not_stopped(stop_);
    return seconds_ - seconds_spent();
  }

  // Throws Undecided once the time is up.
  void check() const {
    if (seconds_left() < 0) throw Undecided("the time allowed ran out");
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
  std::stop_token stop_;
  mutable std::size_t steps_ = 0;
};

}  // namespace nimbit
