#include "cli/progress_bar.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "host/run/stopwatch.hpp"

namespace nimbit::cli {
namespace {

constexpr std::size_t kBarWidth = 24;
constexpr auto kInterval = std::chrono::milliseconds(250);

void show(const std::string& line) {
  static_cast<void>(std::fprintf(stderr, "\r%s\033[K", line.c_str()));
}

std::string describe(double done, double total, double seconds, const std::string& unit) {
  const double share = total > 0 ? std::min(done / total, 1.0) : 0;
  const std::string bar(static_cast<std::size_t>(share * kBarWidth), '#');
  std::string line = fmt::format("[{:<{}}] {:5.1f}%", bar, kBarWidth, 100 * share);
  if (share == 0) return line;
  return fmt::format("{}  {:.2e} {}/s  {} left", line, done / seconds, unit,
                     describe_seconds(seconds * (1 - share) / share));
}

}  // namespace

ProgressBar::ProgressBar(const Progress& progress, std::string unit)
    : thread_([&progress, unit = std::move(unit)](const std::stop_token& stop) {
        const Stopwatch stopwatch;
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        bool shown = false;
        while (!sleeper.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) {
          show(describe(static_cast<double>(progress.done), static_cast<double>(progress.total),
                        stopwatch.seconds(), unit));
          shown = true;
        }
        if (shown) show("");
      }) {}

std::string describe_seconds(double seconds) {
  if (seconds < 60) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 3 : 1);
  if (seconds >= 100 * 3600) return fmt::format("{:.3g} days", seconds / 86400);
  const auto whole = static_cast<u64>(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace nimbit::cli
