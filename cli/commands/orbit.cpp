// nimbit orbit
#include "cli/invocation.hpp"

namespace nimbit::cli {

Command orbit_command() {
  const auto arguments = std::make_shared<JobArguments<Orbit>>();
  return {"orbit",
          "Print the orbit b(0), b(1), ... of m, up to its first 1",
          arguments->common.after(
              {{"M", "", "From 1 to 2^63, or a range such as 1..500", &arguments->job.m, true},
               {"--cycles", "", "Print every cycle of the step on 1..m-1", &arguments->job.cycles}},
              "rows (default), csv, bfile or json"),
          {"orbit 361", "orbit 2^62 --json", "orbit 1..500 -o orbits.csv", "orbit 16 --cycles"},
          [arguments] { return write_job(arguments->job, arguments->common); }};
}

}  // namespace nimbit::cli
