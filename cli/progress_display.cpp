#include "cli/progress_display.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <utility>

#include "cli/process.hpp"
#include "host/base/machine.hpp"
#include "host/base/stopwatch.hpp"

namespace nimbit::cli {
namespace {

constexpr auto kInterval = std::chrono::milliseconds(250);

struct Reading {
  double done;
  double share;
  double seconds;  // since the count began

  [[nodiscard]] double seconds_left() const { return seconds * (1 - share) / share; }
};

void show(const std::string& line) {
  static_cast<void>(std::fprintf(stderr, "\r%s\033[K", line.c_str()));
}

std::string describe(const Reading& now, const std::string& unit) {
  if (now.share == 0) return "  0.0%";
  return fmt::format("{:5.1f}%  {:.2e} {}/s  about {} left", 100 * now.share,
                     now.done / now.seconds, unit, describe_seconds(now.seconds_left()));
}

void show_bar(const Reading& now, const std::string& unit) {
  constexpr std::size_t kBarWidth = 24;
  const std::string bar(static_cast<std::size_t>(now.share * kBarWidth), '#');
  show(fmt::format("[{:<{}}] {}", bar, kBarWidth, describe(now, unit)));
}

// Lines come ever less often, so that a run of days stays readable.
class Log {
 public:
  void show(const Reading& now, const std::string& unit) {
    constexpr double kWorthALine = 10;
    constexpr double kLongestSilence = 600;
    const double seconds = clock_.seconds();
    if (seconds < next_line_) return;
    if (now.share == 0) {
      if (now.seconds < kFirstLine || std::exchange(waited_, true)) return;
      say("the first piece of work is taking long; an estimate of the time left follows it");
    } else if (now.seconds >= 1 && now.seconds_left() >= kWorthALine) {
      say("progress: " + describe(now, unit));
      next_line_ = seconds + std::clamp(seconds, 30.0, kLongestSilence);
    }
  }

 private:
  static constexpr double kFirstLine = 2;

  Stopwatch clock_;
  double next_line_ = kFirstLine;
  bool waited_ = false;
};

void watch(const std::stop_token& stop, const Progress& progress, const std::string& unit,
           bool on_terminal) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  Log log;
  Stopwatch since_phase;
  Stopwatch since_look;
  u64 phase = 0;
  bool shown = false;
  while (!sleeper.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) {
    // A new count began at some time since the last look.
    if (progress.phase != phase) since_phase = since_look;
    phase = progress.phase;
    since_look = {};
    const Reading now{static_cast<double>(progress.done), progress.share(), since_phase.seconds()};
    on_terminal ? show_bar(now, unit) : log.show(now, unit);
    shown = on_terminal;
  }
  if (shown) show("");
}

}  // namespace

ProgressDisplay::ProgressDisplay(const Progress& progress, std::string unit, bool on_terminal)
    : thread_(watch, std::cref(progress), std::move(unit), on_terminal) {}

}  // namespace nimbit::cli
