#include "cli/progress_display.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "cli/process.hpp"
#include "host/base/machine.hpp"

namespace nimbit::cli {
namespace {

void replace_line(const std::string& line) {
  static_cast<void>(std::fprintf(stderr, "\r%s\033[K", line.c_str()));
}

std::string describe(const Progress& now) {
  if (now.share == 0) return "  0.0%";
  return fmt::format("{:5.1f}%  {:.2e} {}/s  about {} left", 100 * now.share,
                     static_cast<double>(now.done) / now.seconds, now.unit,
                     describe_seconds(now.seconds_left()));
}

}  // namespace

void ProgressDisplay::show(const Progress& now) {
  constexpr std::size_t kBarWidth = 24;
  const std::lock_guard lock(mutex_);
  if (ended_) return;
  if (!on_terminal_) return log(now);
  const std::string bar(static_cast<std::size_t>(now.share * kBarWidth), '#');
  replace_line(fmt::format("[{:<{}}] {}", bar, kBarWidth, describe(now)));
  shown_ = true;
}

void ProgressDisplay::log(const Progress& now) {
  constexpr double kWorthALine = 10;
  constexpr double kLongestSilence = 600;
  const double seconds = clock_.seconds();
  if (seconds < next_line_) return;
  if (now.share == 0) {
    if (now.seconds < kFirstLine || std::exchange(shown_, true)) return;
    say("the first piece of work is taking long; an estimate of the time left follows it");
  } else if (now.seconds >= 1 && now.seconds_left() >= kWorthALine) {
    say("progress: " + describe(now));
    next_line_ = seconds + std::clamp(seconds, 30.0, kLongestSilence);
  }
}

void ProgressDisplay::end() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(ended_, true) && on_terminal_ && shown_) replace_line("");
}

}  // namespace nimbit::cli
