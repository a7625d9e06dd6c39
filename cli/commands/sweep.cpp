// nimbit sweep
#include "cli/invocation.hpp"
#include "host/base/errors.hpp"

namespace nimbit::cli {
namespace {

struct Arguments : JobArguments<Sweep> {
  Option stats;
};

ExitCode run(const Arguments& arguments) {
  if (arguments.stats && arguments.stats->empty())
    throw Refusal("--stat is empty", "name a statistic");
  Sweep job = arguments.job;
  job.statistics = arguments.stats.value_or(job.full_only ? "" : "period");
  return write_job(job, arguments.common);
}

}  // namespace

Command sweep_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"sweep",
          "Print statistics of the orbit of each m in a range",
          arguments->common.after(
              {{"RANGE", "", "5..100, 100 for 1..100, 5,9,11 or @FILE; m goes up to 2^63",
                &arguments->job.range, true},
               {"--stat", "S,...",
                "steps, period (default), order, coaches, sum, go, term:K, and those of orders",
                &arguments->stats},
               {"--full", "", "Keep only the m whose orbit visits all of 1..m",
                &arguments->job.full_only},
               {"--primes", "", "Keep only the m with a prime 2m - 1", &arguments->job.primes_only},
               {"--summary", "", "Print totals instead of rows", &arguments->job.summary},
               records_argument(arguments->job.keep),
               first_argument(arguments->job.keep),
               arguments->common.checkpoint_argument(),
               arguments->common.shard_argument()},
              "rows (default), csv, bfile, png, or with --summary, json"),
          {"sweep 1e9 --full --summary", "sweep 20 --stat steps,sum,go",
           "sweep 10^12..10^12+10^6 --stat order -o orders.csv", "sweep 1e5 -o periods.png",
           "sweep 1e8 --stat coaches --first", "sweep 1e13 --full --shard 3/8 -o part{shard}"},
          [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
