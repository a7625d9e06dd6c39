// nimbit sweep
#include "cli/invocation.hpp"
#include "host/io/numbers.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep_writers.hpp"
#include "host/run/errors.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  Value range, stats, full, summary;
  FilterArguments filter;
  CommonArguments common;
};

std::vector<Field> fields_of(const SweepJob& job, const Summary& summary) {
  std::vector<Field> fields{{"count", std::to_string(summary.count)}};
  const auto if_any = [&](u128 number) {
    return summary.count > 0 ? Value(fmt::to_string(number)) : Value();
  };
  for (std::size_t s = 0; s < job.stats.size(); ++s) {
    const std::string name = name_of(job.stats[s]);
    fields.push_back({name + ".sum", summary.totals[s].sum.get_str()});
    fields.push_back({name + ".max", if_any(summary.totals[s].max)});
    fields.push_back({name + ".argmax", if_any(summary.totals[s].argmax)});
  }
  return fields;
}

ExitCode run(const Arguments& arguments) {
  const Range range = parse_range(*arguments.range, "m", {1, kLargestM});
  SweepJob job{{range.first, range.last - range.first + 1}, {}, arguments.full.has_value()};
  if (arguments.stats || !arguments.full)
    job.stats = parse_stats(arguments.stats.value_or("period"));
  check_limits(job);
  const auto filter = arguments.filter.kind();
  if (arguments.summary) {
    if (filter)
      throw Refusal("--summary has no rows for --records or --first; drop one of the two");
    const bool json = arguments.common.wants_json("--summary");
    Invocation invocation(arguments.common, "values of m");
    const SweepResult result = summarise_sweep(job, {invocation.options()});
    invocation.write_summary(fields_of(job, result.summary), json, result.report);
    return invocation.finish(result.report);
  }
  const Format format = arguments.common.chosen_format().value_or(Format::kRows);
  if (format == Format::kJson) throw Refusal("a sweep's JSON is its summary; add --summary");
  check_format(job, format, filter.has_value());
  Invocation invocation(arguments.common, "values of m");
  return invocation.finish(
      write_sweep(job, {invocation.options()}, format, invocation.output(), filter));
}

}  // namespace

Command sweep_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "sweep",
      "Print statistics of the orbit of each m in a range",
      arguments->common.after(
          {{"RANGE", "", "5..100, or 100 for 1..100; m goes up to 2^63", &arguments->range, true},
           {"--stat", "S,...", "steps, period (default), order, coaches, sum, go, term:K",
            &arguments->stats},
           {"--full", "", "Keep only the m whose orbit visits all of 1..m", &arguments->full},
           {"--summary", "", "Print totals instead of rows", &arguments->summary},
           arguments->filter.records_argument(),
           arguments->filter.first_argument()},
          "rows (default), csv, bfile, png, or with --summary, json"),
      {"sweep 1e9 --full --summary", "sweep 20 --stat steps,sum,go",
       "sweep 10^12..10^12+10^6 --stat order -o orders.csv", "sweep 1e5 -o periods.png",
       "sweep 1e8 --stat coaches --first"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
