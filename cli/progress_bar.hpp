// Shows a job's progress, rate and time left on standard error, for as long as it exists.
#pragma once

#include <string>
#include <thread>

#include "host/run/options.hpp"

namespace nimbit::cli {

class ProgressBar {
 public:
  ProgressBar(const Progress& progress, std::string unit);

 private:
  std::jthread thread_;
};

// "0.25 s", "3 min 20 s", "2 h 5 min"
std::string describe_seconds(double seconds);

}  // namespace nimbit::cli
