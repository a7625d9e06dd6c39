#include "cli/progress_display.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "cli/process.hpp"
#include "host/base/machine.hpp"

namespace nimbit::cli {
namespace {

// A line that wrapped could not be replaced, so the terminal is told to cut it.
void replace_line(const std::string& line) {
  static_cast<void>(std::fprintf(stderr, "\r\033[?7l%s\033[K\033[?7h", line.c_str()));
}

std::string describe(const Progress& now) {
  std::string text = fmt::format("{:5.1f}%  {}", 100 * now.share, now.place);
  if (now.rate > 0) text += fmt::format("  {:.2e}/s", now.rate);
  if (std::isfinite(now.seconds_left()))
    text += fmt::format("  about {} left", describe_seconds(now.seconds_left()));
  return text;
}

}  // namespace

void ProgressDisplay::show(const Progress& now) {
  constexpr std::size_t kBarWidth = 10;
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
  if (now.share == now.first_share) {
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
