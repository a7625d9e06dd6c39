// nimbit sweep and nimbit orders
#include "cli/invocation.hpp"
#include "host/base/errors.hpp"

namespace nimbit::cli {
namespace {

template <class Job>
struct SweepArguments : JobArguments<Job> {
  Option stats;

  // A command's own arguments, and then those that the two share.
  std::vector<Argument> after(std::vector<Argument> own) {
    Job& given = this->job;
    Question& question = given.question;
    own.insert(own.end(),
               {{"--where", "E", "Keep the rows where this expression is not 0", &question.where},
                {"--limit", "K", "Stop after K rows", &question.limit},
                {"--summary", "", "Print totals instead of rows", &given.summary},
                {"--histogram", "", "Print each value of the statistic with its count",
                 &question.histogram},
                {"--count-at", "MARKS", "Count the rows up to each mark: a list, or such as 10^n",
                 &question.count_at},
                records_argument(given.keep),
                first_argument(given.keep),
                {"--offset", "K", "Write the statistic as a b-file, with indices from K",
                 &question.offset},
                this->common.checkpoint_argument(),
                this->common.shard_argument()});
    return this->common.after(
        std::move(own),
        "rows (default), csv, bfile, data, gp, npy, png, pdf, svg, or with --summary, json");
  }

  [[nodiscard]] ExitCode run(bool has_default) const {
    if (stats && stats->empty()) throw Refusal("--stat is empty", "name a statistic");
    if (stats && this->job.question.count_at)
      throw Refusal("--count-at prints no statistic", "leave out --stat; --where picks the rows");
    Job given = this->job;
    given.statistics = stats.value_or(has_default ? given.statistics : "");
    return write_job(given, this->common);
  }
};

}  // namespace

Command sweep_command() {
  const auto arguments = std::make_shared<SweepArguments<Sweep>>();
  Sweep& job = arguments->job;
  return {
      "sweep",
      "Print statistics of the orbit of each m in a range",
      arguments->after(
          {{"RANGE", "", "5..100, 100 for 1..100, 5,9,11 or @FILE; m goes up to 2^63", &job.range,
            true},
           {"--stat", "E,...",
            "m, steps, period (default), coaches, sum, go, term:K, those of orders, or expressions "
            "in them",
            &arguments->stats},
           {"--full", "", "Keep only the m whose orbit visits all of 1..m", &job.full_only},
           {"--primes", "", "Keep only the m with a prime 2m - 1", &job.primes_only}}),
      {"sweep 1e9 --full --summary", "sweep 20 --stat steps,sum,go",
       "sweep 10^12..10^12+10^6 --stat order -o orders.csv", "sweep 1e5 -o periods.png",
       "sweep 2..1000 --stat coaches --histogram", "sweep 1e13 --full --shard 3/8 -o part{shard}"},
      [arguments] { return arguments->run(!arguments->job.full_only); }};
}

Command orders_command() {
  const auto arguments = std::make_shared<SweepArguments<Orders>>();
  Orders& job = arguments->job;
  return {"orders",
          "Print the multiplicative order of a base modulo each N in a range",
          arguments->after(
              {{"RANGE", "", "5..100, 100 for 1..100, 5,9,11 or @FILE; N goes up to 2^64-1",
                &job.range, true},
               {"--base", "B", "An integer with 2 <= |B| < 2^31; 2 by default", &job.base},
               {"--stat", "E,...",
                "N, phi, prime, order (default), period, sign, index, cycle, cosets, or "
                "expressions in them",
                &arguments->stats},
               {"--primes", "", "Keep only the prime N", &job.primes_only}}),
          {"orders 30 --base 10 --stat order,cycle",
           "orders 1e9 --primes --base 10 --where index==1 --count-at 10^n",
           "orders 1e6 --primes --where index==2 --stat N --offset 1", "orders 1093^2,1093^3"},
          [arguments] { return arguments->run(true); }};
}

}  // namespace nimbit::cli
