// nimbit merge
#include "cli/invocation.hpp"

namespace nimbit::cli {

Command merge_command() {
  const auto arguments = std::make_shared<JobArguments<std::vector<std::string>>>();
  return {"merge",
          "Join the shards of a job into what one run would have written",
          arguments->common.output_after(
              {{"FILE", "", "Every shard once, in any order", &arguments->job, true}},
              "By default as the job asked; rows, csv, or for a summary, json"),
          {"merge part* -o b001122.txt", "merge part1 part2 part3 -o periods.csv"},
          [arguments] {
            Invocation invocation(arguments->common);
            return invocation.finish(
                merge(arguments->job, invocation.destination(), invocation.settings()));
          }};
}

}  // namespace nimbit::cli
