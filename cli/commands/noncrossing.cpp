// nimbit noncrossing
#include "cli/invocation.hpp"

namespace nimbit::cli {

Command noncrossing_command() {
  const auto arguments = std::make_shared<JobArguments<Noncrossing>>();
  return {
      "noncrossing",
      "Count the non-crossing connected graphs that each rotation fixes, beside a q-polynomial",
      arguments->common.after(
          {{"N", "", "The points on the circle, or a range of them", &arguments->job.points, true},
           {"--polynomial", "", "Print the polynomials too", &arguments->job.polynomial}},
          "Text by default, or json"),
      {"noncrossing 6", "noncrossing 4 --polynomial", "noncrossing 2..60 --json"},
      [arguments] { return write_job(arguments->job, arguments->common); }};
}

}  // namespace nimbit::cli
