#include "host/base/numbers.hpp"
#include "host/jobs/call.hpp"
#include "host/orbit/many_orbits.hpp"
#include "host/orbit/sweep.hpp"
#include "host/reference/go.hpp"

namespace nimbit {
namespace {

bool has_many(const Orbit& job) { return job.cycles || is_range(job.m.value_or("")); }

u64 m_of(const Orbit& job) { return parse_number(job.m.value_or(""), "m", {1, kLargestM}); }

Report write_many(const Orbit& job, TermStyle style, const RunOptions& options, Output& output) {
  if (style == TermStyle::kJson) throw Refusal("json holds one orbit", "use rows, csv or bfile");
  if (!is_range(job.m.value_or(""))) return write_cycles(m_of(job), style, options, output);
  if (job.cycles) throw Refusal("`cycles` is for one m", "leave out the range");
  const Range range = parse_range(job.m.value_or(""), "m", {1, kLargestM});
  return write_orbits(range.window(), style, options, output);
}

// No term is larger than its m.
ColumnType type_of_terms(const Orbit& job) {
  const std::string m = job.m.value_or("");
  const u64 largest = is_range(m) ? parse_range(m, "m", {1, kLargestM}).last : m_of(job);
  return largest > INT64_MAX ? ColumnType::kUnsigned : ColumnType::kSigned;
}

Report stream_many(const Orbit& job, const TakeBatch& take, const RunOptions& options) {
  Consumer unpacker([&, type = type_of_terms(job)](std::string_view bytes) {
    Batch batch{{{.name = job.cycles ? "least" : "m", .type = type},
                 {"n"},
                 {.name = "term", .type = type}}};
    const std::vector<u64> words = take_words(bytes, bytes.size() / sizeof(u64));
    for (std::size_t i = 0; i < words.size(); ++i) batch.columns[i % 3].low.push_back(words[i]);
    if (!words.empty()) hand_over(take, std::move(batch));
  });
  return write_many(job, TermStyle::kWords, options, unpacker);
}

Report write_orbit(u64 m, TermStyle style, const RunOptions& options, Output& output) {
  const Summary steps = summarise_sweep({{m, 1}, {{StatKind::kSteps, 0}}}, {options}).summary;
  return write_terms(m, {0, static_cast<u64>(steps.totals[0].max) + 1}, style, options, output);
}

TermStyle style_of(Format format) {
  if (format == Format::kRows) return TermStyle::kLines;
  if (format == Format::kBfile) return TermStyle::kBfile;
  if (format == Format::kCsv) return TermStyle::kCsv;
  if (format == Format::kJson) return TermStyle::kJson;
  throw Refusal(fmt::format("an orbit cannot be written as {}", name_of(format)),
                "use rows, csv, bfile or json");
}

}  // namespace

Report stream(const Orbit& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, "terms", [&](Call& call) {
    if (has_many(job)) return call.complete(stream_many(job, take, call.options()));
    u64 n = 0;
    Consumer unpacker([&, type = type_of_terms(job)](std::string_view bytes) {
      Batch batch{
          {{"n"},
           {.name = "term", .low = take_words(bytes, bytes.size() / sizeof(u64)), .type = type}}};
      while (batch.rows() < batch.columns[1].low.size()) batch.columns[0].low.push_back(n++);
      hand_over(take, std::move(batch));
    });
    return call.complete(write_orbit(m_of(job), TermStyle::kWords, call.options(), unpacker));
  });
}

Report write(const Orbit& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "terms", [&](Call& call) {
    const TermStyle style = style_of(destination.channel().format().value_or(Format::kRows));
    if (has_many(job))
      return call.finish(write_many(job, style, call.options(), call.open(destination)));
    const u64 m = m_of(job);
    Output& output = call.open(destination);
    if (style != TermStyle::kJson)
      return call.finish(write_orbit(m, style, call.options(), output));
    JsonList list(destination, "orbit");
    const Report report = write_orbit(m, style, call.options(), list);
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
    const auto [summary, report] = summarise_sweep({{n, 1}, {{StatKind::kGo}}}, {call.options()});
    if (summary.totals[0].max != period * (n < 4 ? 1 : n))
      throw Mismatch(fmt::format("the play has the period {}, and the statistic go is {}", period,
                                 summary.totals[0].max));
    return call.complete(GoPlay{std::move(boards), period, report});
  });
}

}  // namespace nimbit
