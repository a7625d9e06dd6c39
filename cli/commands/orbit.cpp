// nimbit orbit
#include <fmt/format.h>

#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/orbit/sweep.hpp"
#include "host/orbit/terms.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  Value m;
  CommonArguments common;
};

TermStyle style_of(Format format) {
  if (format == Format::kRows) return TermStyle::kLines;
  if (format == Format::kBfile) return TermStyle::kBfile;
  if (format == Format::kCsv) return TermStyle::kCsv;
  if (format == Format::kJson) return TermStyle::kJson;
  throw Refusal(fmt::format("an orbit cannot be written as {}", name_of(format)),
                "use rows, csv, bfile or json");
}

ExitCode run(const Arguments& arguments) {
  const u64 m = parse_number(*arguments.m, "m", {1, kLargestM});
  const TermStyle style = style_of(arguments.common.chosen_format().value_or(Format::kRows));
  Invocation invocation(arguments.common, "terms");
  const Summary steps =
      summarise_sweep({{m, 1}, {{StatKind::kSteps, 0}}, false}, {invocation.options()}).summary;
  const RunReport report = write_terms(m, {0, low_word(steps.totals[0].max) + 1}, style,
                                       invocation.options(), invocation.output());
  if (style == TermStyle::kJson) invocation.output().write(invocation.json_tail(report));
  return invocation.finish(report);
}

}  // namespace

Command orbit_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"orbit",
          "Print the orbit b(0), b(1), ... of one m, up to its first 1",
          arguments->common.after({{"M", "", "From 1 to 2^63", &arguments->m, true}},
                                  "rows (default), csv, bfile or json"),
          {"orbit 361", "orbit 2^62 --json", "orbit 1e6 -o orbit.csv"},
          [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
