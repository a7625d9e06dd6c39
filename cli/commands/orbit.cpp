// nimbit orbit
#include "cli/invocation.hpp"

namespace nimbit::cli {

Command orbit_command() {
  const auto arguments = std::make_shared<JobArguments<Orbit>>();
  return {"orbit",
          "Print the orbit b(0), b(1), ... of one m, up to its first 1",
          arguments->common.after({{"M", "", "From 1 to 2^63", &arguments->job.m, true}},
                                  "rows (default), csv, bfile or json"),
          {"orbit 361", "orbit 2^62 --json", "orbit 1e6 -o orbit.csv"},
          [arguments] { return write_job(arguments->job, arguments->common); }};
}

}  // namespace nimbit::cli
