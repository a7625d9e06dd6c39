// Shows a job's progress, rate and time left on standard error, for as long as it exists. A
// terminal gets a bar. A log gets a first estimate within seconds, and then a line now and then.
#pragma once

#include <string>
#include <thread>

#include "host/run/options.hpp"

namespace nimbit::cli {

class ProgressDisplay {
 public:
  // `unit` names what the job counts, in the plural.
  ProgressDisplay(const Progress& progress, std::string unit, bool on_terminal);

 private:
  std::jthread thread_;
};

}  // namespace nimbit::cli
