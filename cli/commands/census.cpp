// nimbit census
#include "cli/invocation.hpp"

namespace nimbit::cli {

Command census_command() {
  const auto arguments = std::make_shared<JobArguments<Census>>();
  return {"census",
          "Print the period and preperiod of every one-heap game with a given largest move",
          arguments->common.after(
              {{"--largest", "RANGE", "The largest move: 3..20, or 20 for exactly that",
                &arguments->job.largest, true},
               {"--moves", "K", "Only the sets of K moves", &arguments->job.moves},
               {"--grundy", "", "Of the Grundy values, not the outcomes", &arguments->job.grundy},
               {"--misere", "", "The player who cannot move wins", &arguments->job.misere},
               {"--records", "", "Keep only the rows whose period is longer than all before",
                &arguments->job.records},
               {"--summary", "", "Print totals instead of rows", &arguments->job.summary},
               arguments->common.checkpoint_argument(),
               arguments->common.shard_argument()},
              "rows (default), csv, or with --summary, json"),
          {"census --largest 26 --summary", "census --largest 1..22 --grundy --records",
           "census --moves 3 --largest 3..100 --misere -o three.csv"},
          [arguments] { return write_job(arguments->job, arguments->common); }};
}

}  // namespace nimbit::cli
