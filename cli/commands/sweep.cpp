// nimbit sweep
#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep_writers.hpp"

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

LongJob describe(const SweepJob& job, const Arguments& arguments, Format format) {
  std::string text = fmt::format("sweep {}..{}", job.window.first, job.window.last());
  for (const Stat& stat : job.stats) {
    text.append(&stat == job.stats.data() ? " --stat " : ",").append(name_of(stat));
  }
  if (job.full_only) text += " --full";
  if (arguments.summary) return {text + " --summary", {Recipe::Kind::kSummary, format}};
  return {text + arguments.filter.words(),
          {Recipe::Kind::kRows, format, csv_header(job), false, arguments.filter.kind()}};
}

Format format_of(const SweepJob& job, const Arguments& arguments) {
  const bool filtered = arguments.filter.kind().has_value();
  if (arguments.summary) {
    if (filtered)
      throw Refusal("--summary has no rows for --records or --first", "drop one of the two");
    return arguments.common.wants_json("--summary") ? Format::kJson : Format::kRows;
  }
  const Format format = arguments.common.chosen_format().value_or(Format::kRows);
  if (format == Format::kJson) throw Refusal("a sweep's JSON is its summary", "add --summary");
  if (format == Format::kPng && arguments.common.shard)
    throw Refusal("a picture's scale depends on all of the sweep", "leave out --shard");
  check_format(job, format, filtered);
  return format;
}

ExitCode run(const Arguments& arguments) {
  const Range range = parse_range(*arguments.range, "m", {1, kLargestM});
  SweepJob whole{{range.first, range.last - range.first + 1}, {}, arguments.full.has_value()};
  if (arguments.stats || !arguments.full)
    whole.stats = parse_stats(arguments.stats.value_or("period"));
  check_limits(whole);
  const Format format = format_of(whole, arguments);
  const SweepJob job = part_of(whole, arguments.common.part());
  Invocation invocation(arguments.common, "values of m", describe(whole, arguments, format));
  if (job.window.count == 0) return invocation.finish({});
  SweepOptions options{.run = invocation.options(), .journal = invocation.journal()};
  if (format == Format::kBfile)
    options.run = options.run.for_bfile(static_cast<double>(whole.window.count));
  if (!arguments.summary) {
    return invocation.finish(write_sweep(job, options, invocation.written_as(format),
                                         invocation.output(), arguments.filter.kind()));
  }
  const SweepResult result = summarise_sweep(job, options);
  invocation.write_summary(fields_of(job, result.summary), format == Format::kJson, result.report);
  return invocation.finish(result.report);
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
           arguments->filter.first_argument(),
           arguments->common.checkpoint_argument(),
           arguments->common.shard_argument()},
          "rows (default), csv, bfile, png, or with --summary, json"),
      {"sweep 1e9 --full --summary", "sweep 20 --stat steps,sum,go",
       "sweep 10^12..10^12+10^6 --stat order -o orders.csv", "sweep 1e5 -o periods.png",
       "sweep 1e8 --stat coaches --first", "sweep 1e13 --full --shard 3/8 -o part{shard}"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
