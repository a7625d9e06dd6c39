// The limits on a search: its time, its counted work, and a token by which it can be stopped.
#pragma once

#include <fmt/format.h>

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

// `seconds` as a duration, capped so that it cannot overflow a clock.
inline std::chrono::duration<double> longest_wait(double seconds) {
  return std::chrono::duration<double>(std::min(seconds, 1e9));
}

// Returns whether it slept for the whole time.
inline bool sleep_unless_stopped(double seconds, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, longest_wait(seconds),
                                                 [&] { return stop.stop_requested(); });
}

// Ends a message such as "a fill would take ", with advice.
inline std::string describe_wait(double seconds) {
  constexpr double kLongestWait = 6 * 3600;
  return fmt::format("about {:.2g} seconds; {}", seconds,
                     seconds <= kLongestWait ? "raise `budget`" : "that is out of reach");
}

// The clock starts at construction. It only decides when a job gives up as a whole. Wherever giving
// up leads on to another method, and so may show in the result, the limit is counted work.
class Deadline {
 public:
  static constexpr double kNever = std::numeric_limits<double>::infinity();
  static constexpr double kStepsPerSecond = 1e9;  // a *step* is the unit of counted work

  explicit Deadline(double seconds = kNever, std::stop_token stop = {})
      : seconds_(seconds), stop_(std::move(stop)) {}

  // These three return a deadline with this one's clock, which also ends after the given work.
  [[nodiscard]] Deadline with_steps(double steps) const {
    Deadline part = *this;
    part.steps_left_ = std::min(steps, steps_left_);
    return part;
  }
  [[nodiscard]] Deadline with_work(double seconds) const {
    return with_steps(seconds * kStepsPerSecond);
  }
  [[nodiscard]] Deadline with_share(double share, double most_seconds = kNever) const {
    return with_work(std::min(share < 1 ? share * seconds_of_work() : kNever, most_seconds));
  }

  [[nodiscard]] Deadline with_stop(std::stop_token stop) const {
    Deadline other = *this;
    other.stop_ = std::move(stop);
    return other;
  }

  // The work that is allowed, to compare with an estimate. It does not depend on the clock.
  [[nodiscard]] double seconds_of_work() const {
    return std::min(seconds_, steps_left_ / kStepsPerSecond);
  }
  [[nodiscard]] double steps_left() const { return steps_left_; }
  [[nodiscard]] bool is_out_of_work() const { return steps_left_ < 0; }

  // This function and all below throw Stopped once the job has been asked to stop.
  [[nodiscard]] double seconds_left() const {
    check_not_stopped(stop_);
    return seconds_ - stopwatch_.seconds();
  }

  // Throws Undecided once the time is up.
  void check() const {
    if (seconds_left() < 0) throw Undecided("the time allowed ran out");
  }

  // Counts work, and throws Undecided past either limit. It seldom has to look at the clock.
  void spend(std::size_t steps) const {
    constexpr std::size_t kStepsBetweenLooks = 1 << 15;
    if ((steps_left_ -= static_cast<double>(steps)) < 0)
      throw Undecided("the work allowed ran out");
    if ((steps_since_look_ += steps) < kStepsBetweenLooks) return;
    steps_since_look_ = 0;
    check();
  }
  // Counts the turns of an inner loop, such as a look at one option of a position.
  void tick(std::size_t turns = 1) const { spend(kStepsInATurn * turns); }

 private:
  static constexpr std::size_t kStepsInATurn = 8;

  Stopwatch stopwatch_;
  double seconds_;
  std::stop_token stop_;
  mutable double steps_left_ = kNever;
  mutable std::size_t steps_since_look_ = 0;
};

}  // namespace nimbit
