// nimbit census
#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/census/census_writer.hpp"
#include "kernels/census/move_sets.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  Value largest, moves, grundy, misere, records, summary;
  CommonArguments common;
};

CensusJob job_of(const Arguments& arguments) {
  const Range largest = parse_exact_range(*arguments.largest, "--largest", {1, kLargestCensusMove});
  const u64 moves =
      arguments.moves ? parse_number(*arguments.moves, "--moves", {1, kMostCensusMoves}) : 0;
  return plan_census(largest, moves, arguments.grundy.has_value(), arguments.misere.has_value());
}

std::vector<Field> fields_of(const CensusJob& job, const CensusTotals& totals) {
  const MoveSets sets(job.moves, job.ranks.last());
  std::vector<Field> fields{{"count", std::to_string(totals.count)}};
  const auto add = [&](const std::string& name, const CensusTotal& total) {
    fields.push_back({name + ".sum", fmt::to_string(total.sum)});
    fields.push_back({name + ".max", std::to_string(total.max)});
    fields.push_back({name + ".argmax", sets.name(total.argmax)});
  };
  add("period", totals.period);
  add("preperiod", totals.preperiod);
  return fields;
}

LongJob describe(const CensusJob& job, const Arguments& arguments, Format format) {
  const MoveSets sets(job.moves, job.ranks.last());
  std::string text = fmt::format("census --largest {}..{}", sets.set(job.ranks.first).back(),
                                 sets.set(job.ranks.last()).back());
  if (job.moves != 0) text += fmt::format(" --moves {}", job.moves);
  if (job.grundy) text += " --grundy";
  if (job.misere) text += " --misere";
  if (arguments.summary) return {text + " --summary", {Recipe::Kind::kSummary, format}};
  Recipe recipe{Recipe::Kind::kRows, format, kCensusCsvHeader, true};
  if (arguments.records) recipe.filter = RowFilter::Kind::kRecords;
  return {arguments.records ? text + " --records" : text, recipe};
}

Format format_of(const Arguments& arguments) {
  if (arguments.summary) {
    if (arguments.records)
      throw Refusal("--records keeps rows, and --summary has none", "give one");
    return arguments.common.wants_json("--summary") ? Format::kJson : Format::kRows;
  }
  const Format format = arguments.common.chosen_format().value_or(Format::kRows);
  check_census_format(format);
  return format;
}

ExitCode run(const Arguments& arguments) {
  const CensusJob whole = job_of(arguments);
  const Format format = format_of(arguments);
  CensusJob job = whole;
  job.ranks = arguments.common.part().of(whole.ranks);
  Invocation invocation(arguments.common, "move sets", describe(whole, arguments, format));
  if (job.ranks.count == 0) return invocation.finish({});
  const CensusOptions options{.run = invocation.options(), .journal = invocation.journal()};
  if (!arguments.summary) {
    return invocation.finish(write_census(job, options, invocation.written_as(format),
                                          arguments.records.has_value(), invocation.output()));
  }
  const CensusResult result = run_census(job, options);
  invocation.write_summary(fields_of(job, result.totals), format == Format::kJson, result.report);
  return invocation.finish(result.report);
}

}  // namespace

Command census_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"census",
          "Print the period and preperiod of every one-heap game with a given largest move",
          arguments->common.after(
              {{"--largest", "RANGE", "The largest move: 3..20, or 20 for exactly that",
                &arguments->largest, true},
               {"--moves", "K", "Only the sets of K moves", &arguments->moves},
               {"--grundy", "", "Of the Grundy values, not the outcomes", &arguments->grundy},
               {"--misere", "", "The player who cannot move wins", &arguments->misere},
               {"--records", "", "Keep only the rows whose period is longer than all before",
                &arguments->records},
               {"--summary", "", "Print totals instead of rows", &arguments->summary},
               arguments->common.checkpoint_argument(),
               arguments->common.shard_argument()},
              "rows (default), csv, or with --summary, json"),
          {"census --largest 26 --summary", "census --largest 1..22 --grundy --records",
           "census --moves 3 --largest 3..100 --misere -o three.csv"},
          [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
