#include "host/base/numbers.hpp"
#include "host/jobs/rows.hpp"
#include "host/orbit/sweep.hpp"
#include "host/orbit/terms.hpp"
#include "host/reference/go.hpp"

namespace nimbit {
namespace {

std::unique_ptr<OrbitSource> source_of(const Orbit& job, const RunOptions& run) {
  using enum OrbitSource::Kind;
  const std::string text = job.m.value_or("");
  if (is_range(text)) {
    if (job.cycles) throw Refusal("`cycles` is for one m", "leave out the range");
    const Range range = parse_range(text, "m", {1, kLargestM});
    return std::make_unique<OrbitSource>(kMany, range.last, range.window());
  }
  const u64 m = parse_number(text, "m", {1, kLargestM});
  if (job.cycles) return std::make_unique<OrbitSource>(kCycles, m, Window{m, 1});
  const u64 steps = run_sweep({{m, 1}, {{StatKind::kSteps}}}, {run}).totals.stats[0].max_low;
  return std::make_unique<OrbitSource>(kOne, m, Window{0, steps + 1});
}

RowJob rows_of(const Orbit& job, const RunOptions& run) {
  return RowJob(source_of(job, run), {.limit = job.limit, .offset = job.offset});
}

RowFormat format_of(const Orbit& job, Format format, std::optional<i64> offset) {
  if (!is_among(name_of(format), "rows csv bfile data gp json")) {
    throw Refusal(fmt::format("an orbit cannot be written as {}", name_of(format)),
                  "use rows, csv, bfile, data, gp or json");
  }
  check_offset({.format = format, .offset = offset});
  if (!job.cycles && !is_range(job.m.value_or("")))
    return {.format = format, .csv_header = "n,term\n", .offset = offset};
  if (format == Format::kJson) throw Refusal("json holds one orbit", "use rows, csv or bfile");
  if (format == Format::kBfile) offset = offset.value_or(1);
  return {.format = format, .csv_header = job.cycles ? "least,n,b\n" : "m,n,b\n", .offset = offset};
}

}  // namespace

Report stream(const Orbit& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, "terms",
                   [&](Call& call) { return rows_of(job, call.options()).stream(take, call); });
}

Report write(const Orbit& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "terms", [&](Call& call) {
    const RowJob rows = rows_of(job, call.options());
    const Format usual = job.offset ? Format::kBfile : Format::kRows;
    const RowFormat format =
        format_of(job, destination.channel().format().value_or(usual), rows.offset());
    const RowOptions asked = rows.options_of(call.options());
    Output& output = call.open(destination, LongJob{.words = options::words_of(job),
                                                    .recipe = {.rows = format},
                                                    .resumable = false,
                                                    .has_shards = false});
    if (format.format != Format::kJson)
      return call.finish(rows.source().write(asked, format, output).report);
    JsonList list(destination, "orbit");
    const Report report = rows.source().write(asked, format, list).report;
    list.end("{}", call.complete(report));
    return call.finish(report);
  });
}

// The play is the reference's own, so it is checked against the statistic go instead.
GoPlay play(const Go& job, const Settings& settings) {
  constexpr u64 kLargestBoard = 300;
  return make_call(settings, "plays", [&](Call& call) {
    const u64 n = parse_number(job.n.value_or(""), "the length of the board", {2, kLargestBoard});
    auto [boards, period] = reference::play_go(n);
    const auto [totals, report] = run_sweep({{n, 1}, {{StatKind::kGo}}}, {call.options()});
    if (totals.stats[0].max() != period * (n < 4 ? 1 : n))
      throw Mismatch(fmt::format("the play has the period {}, and the statistic go is {}", period,
                                 totals.stats[0].max()));
    return call.complete(GoPlay{std::move(boards), period, report});
  });
}

}  // namespace nimbit
