// nimbit merge
#include "host/store/merge.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  std::vector<std::string> files;
  CommonArguments common;
};

Format format_of(const Recipe& recipe, const CommonArguments& arguments) {
  const std::optional<Format> chosen = arguments.chosen_format();
  if (!chosen) return recipe.format;
  if (recipe.kind == Recipe::Kind::kSummary) {
    return arguments.wants_json("a summary") ? Format::kJson : Format::kRows;
  }
  const bool rows = recipe.kind == Recipe::Kind::kRows;
  if (rows ? chosen == Format::kRows || chosen == Format::kCsv || chosen == recipe.format
           : chosen == Format::kBfile) {
    return *chosen;
  }
  throw Refusal(fmt::format("these shards cannot be merged as {}", name_of(*chosen)),
                fmt::format("use {}", rows ? "rows or csv" : "bfile"));
}

ExitCode run(const Arguments& arguments) {
  for (const std::string& file : arguments.files) {
    std::error_code missing;
    if (std::filesystem::equivalent(file, arguments.common.output.value_or(""), missing))
      throw Refusal(fmt::format("-o would replace {}, one of the shards", in_quotes(file)),
                    "name another");
  }
  Invocation invocation(arguments.common, "shards");
  const Merge merge(arguments.files, invocation.options().warn);
  const Format format = format_of(merge.recipe(), arguments.common);
  RunReport report;
  report.remark = fmt::format(
      "merged the {} shards of '{}', {}", arguments.files.size(), merge.job(),
      merge.verify()
          ? fmt::format("made with --verify {} or better", name_of(merge.verify().value()))
          : "not all of which say how they were verified");
  if (merge.recipe().kind == Recipe::Kind::kSummary) {
    invocation.write_summary(merge.summary(), format == Format::kJson, report);
  } else {
    merge.write(format, invocation.output());
  }
  return invocation.finish(report);
}

}  // namespace

Command merge_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"merge",
          "Join the shards of a job into what one run would have written",
          arguments->common.output_after(
              {{"FILE", "", "Every shard once, in any order", nullptr, true, &arguments->files}},
              "By default as the job asked; rows, csv, or for a summary, json"),
          {"merge part* -o b001122.txt", "merge part1 part2 part3 -o periods.csv"},
          [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
