// nimbit orders
#include "cli/invocation.hpp"
#include "host/base/errors.hpp"

namespace nimbit::cli {
namespace {

struct Arguments : JobArguments<Orders> {
  Option stats;
};

ExitCode run(const Arguments& arguments) {
  if (arguments.stats && arguments.stats->empty())
    throw Refusal("--stat is empty", "name a statistic");
  Orders job = arguments.job;
  job.statistics = arguments.stats.value_or(job.statistics);
  return write_job(job, arguments.common);
}

}  // namespace

Command orders_command() {
  const auto arguments = std::make_shared<Arguments>();
  Orders& job = arguments->job;
  return {
      "orders",
      "Print the multiplicative order of a base modulo each N in a range",
      arguments->common.after(
          {{"RANGE", "", "5..100, 100 for 1..100, 5,9,11 or @FILE; N goes up to 2^64-1", &job.range,
            true},
           {"--base", "B", "An integer with 2 <= |B| < 2^31; 2 by default", &job.base},
           {"--stat", "S,...", "N, phi, prime, order (default), period, sign, index, cycle, cosets",
            &arguments->stats},
           {"--primes", "", "Keep only the prime N", &job.primes_only},
           {"--summary", "", "Print totals instead of rows", &job.summary},
           records_argument(job.keep),
           first_argument(job.keep),
           arguments->common.checkpoint_argument(),
           arguments->common.shard_argument()},
          "rows (default), csv, bfile, png, or with --summary, json"),
      {"orders 30 --base 10 --stat order,cycle", "orders 1e9 --primes --stat index --first",
       "orders 1093^2,1093^3"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
