// Shows a job's progress, rate and time left on standard error. A terminal gets a bar. A log gets a
// first estimate within seconds, and then ever fewer lines, so that a run of days stays readable.
#pragma once

#include <unistd.h>

#include <mutex>

#include "host/base/stopwatch.hpp"
#include "host/include/nimbit/settings.hpp"

namespace nimbit::cli {

// Any thread may call it.
class ProgressDisplay {
 public:
  ~ProgressDisplay() { end(); }

  [[nodiscard]] bool on_terminal() const { return on_terminal_; }
  void show(const Progress& now);

  // Clears the bar, and shows nothing more.
  void end();

 private:
  static constexpr double kFirstLine = 2;  // seconds

  void log(const Progress& now);

  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  std::mutex mutex_;
  bool shown_ = false;  // the bar, or the line that says why there is no estimate yet
  bool ended_ = false;
  Stopwatch clock_;
  double next_line_ = kFirstLine;
};

}  // namespace nimbit::cli
