#include "host/api/call.hpp"
#include "host/base/numbers.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep_writers.hpp"
#include "host/orbit/terms.hpp"

namespace nimbit {
namespace {

u64 m_of(const Orbit& job) { return parse_number(job.m.value_or(""), "m", {1, kLargestM}); }

Report write_orbit(u64 m, TermStyle style, const RunOptions& options, Output& output) {
  const Summary steps =
      summarise_sweep({{m, 1}, {{StatKind::kSteps, 0}}, false}, {options}).summary;
  return write_terms(m, {0, low_word(steps.totals[0].max) + 1}, style, options, output);
}

TermStyle style_of(Format format) {
  if (format == Format::kRows) return TermStyle::kLines;
  if (format == Format::kBfile) return TermStyle::kBfile;
  if (format == Format::kCsv) return TermStyle::kCsv;
  if (format == Format::kJson) return TermStyle::kJson;
  throw Refusal(fmt::format("an orbit cannot be written as {}", name_of(format)),
                "use rows, csv, bfile or json");
}

SweepJob plan(const Sweep& sweep) {
  if (sweep.last < sweep.first) throw Refusal("the range is reversed");
  SweepJob job{{sweep.first, sweep.last - sweep.first + 1}, {}, sweep.full_only};
  if (!sweep.statistics.empty()) job.stats = parse_stats(sweep.statistics);
  check_limits(job);
  return job;
}

Totals totals_of(const SweepJob& job, const SweepOptions& options) {
  const auto [summary, report] = summarise_sweep(job, options);
  Totals totals{{{"count", std::to_string(summary.count)}}, report};
  const auto if_any = [any = summary.count > 0](u128 number) {
    return any ? std::optional(to_string(number)) : std::nullopt;
  };
  for (std::size_t s = 0; s < job.stats.size(); ++s) {
    const std::string name = name_of(job.stats[s]);
    totals.fields.push_back({name + ".sum", summary.totals[s].sum.get_str()});
    totals.fields.push_back({name + ".max", if_any(summary.totals[s].max)});
    totals.fields.push_back({name + ".argmax", if_any(summary.totals[s].argmax)});
  }
  return totals;
}

Format format_of(const SweepJob& job, const Sweep& sweep, const Destination& destination) {
  const bool filtered = kind_of(sweep.keep, sweep.summary).has_value();
  if (sweep.summary) return summary_format(destination);
  const Format format = destination.channel().format().value_or(Format::kRows);
  if (format == Format::kJson) throw Refusal("a sweep's JSON is its summary", "add `summary`");
  if (format == Format::kPng && destination.channel().options.shard)
    throw Refusal("a picture's scale depends on all of the sweep", "leave out `shard`");
  check_format(job, format, filtered);
  return format;
}

LongJob describe(const SweepJob& job, const Sweep& sweep, Format format) {
  Option stats;
  for (const Stat& stat : job.stats) stats = (stats ? *stats + ',' : "") + name_of(stat);
  const std::string text = fmt::format("sweep {}..{}", sweep.first, sweep.last) +
                           job_words("stat", stats) + job_flag("full", job.full_only) +
                           job_flag("summary", sweep.summary) + job_flags(sweep.keep);
  if (sweep.summary) return {text, {Recipe::Kind::kSummary, format}};
  return {text, {Recipe::Kind::kRows, format, csv_header(job), false, kind_of(sweep.keep)}};
}

// Packs m, and then the low and the high words of each column. Each list follows its length.
void pack_rows(const Rows& rows, u64 /*rows_before*/, Text& text) {
  const auto pack = [&](std::span<const u64> words) {
    const u64 count = std::min(words.size(), rows.m.size());
    char* out = put_words(text.room((count + 1) * sizeof(u64)), {&count, 1});
    text.commit(put_words(out, words.first(count)));
  };
  if (rows.m.empty()) return;
  pack(rows.m);
  for (const Column& column : rows.columns) {
    pack(column.low);
    pack(column.high);
  }
}

}  // namespace

Report stream(const Orbit& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, "terms", [&](Call& call) {
    u64 n = 0;
    Consumer unpacker([&](std::string_view bytes) {
      Batch batch{{{"n"}, {"term", take_words(bytes, bytes.size() / sizeof(u64))}}};
      while (batch.rows() < batch.columns[1].low.size()) batch.columns[0].low.push_back(n++);
      hand_over(take, std::move(batch));
    });
    return call.complete(write_orbit(m_of(job), TermStyle::kWords, call.options(), unpacker));
  });
}

Report write(const Orbit& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "terms", [&](Call& call) {
    const u64 m = m_of(job);
    const TermStyle style = style_of(destination.channel().format().value_or(Format::kRows));
    Output& output = call.open(destination);
    if (style != TermStyle::kJson)
      return call.finish(write_orbit(m, style, call.options(), output));
    JsonList list(destination, "orbit");
    const Report report = write_orbit(m, style, call.options(), list);
    list.end("{}", call.complete(report));
    return call.finish(report);
  });
}

Report stream(const Sweep& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, "values of m", [&](Call& call) {
    const SweepJob whole = plan(job);
    std::optional<RowFilter> filter;
    if (const auto kind = kind_of(job.keep)) filter.emplace(*kind);
    check_format(whole, Format::kRows, filter.has_value());
    Consumer unpacker([&](std::string_view bytes) {
      if (bytes.empty()) return;
      const auto next = [&] { return take_words(bytes, take_words(bytes, 1)[0]); };
      Batch batch{{{"m", next()}}};
      for (const Stat& stat : whole.stats) batch.columns.push_back({name_of(stat), next(), next()});
      hand_over(take, std::move(batch));
    });
    const RowSink sink{
        .format = pack_rows, .output = unpacker, .filter = filter ? &*filter : nullptr};
    return call.complete(stream_sweep(whole, {call.options()}, sink).report);
  });
}

Totals summarise(const Sweep& job, const Settings& settings) {
  return make_call(settings, "values of m", [&](Call& call) {
    kind_of(job.keep, true);
    return call.complete(totals_of(plan(job), {call.options()}));
  });
}

Report write(const Sweep& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "values of m", [&](Call& call) {
    const SweepJob whole = plan(job);
    const Format format = format_of(whole, job, destination);
    const SweepJob part = part_of(whole, destination.channel().part);
    Output& output = call.open(destination, describe(whole, job, format));
    if (part.window.count == 0) return call.finish({});
    SweepOptions options{.run = call.options(), .journal = call.journal()};
    if (job.summary) return call.finish(destination, totals_of(part, options), format);
    if (format == Format::kBfile)
      options.run = options.run.for_bfile(static_cast<double>(whole.window.count));
    return call.finish(write_sweep(part, options, destination.channel().written_as(format), output,
                                   kind_of(job.keep)));
  });
}

void sweep(const Sweep& job, const std::function<void(std::uint64_t, std::span<const Wide>)>& take,
           const Settings& settings) {
  const auto take_rows = [&](const Batch& batch) {
    std::vector<Wide> values(batch.columns.size() - 1);
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = batch.columns[i + 1][row];
      take(batch.columns[0].low[row], values);
    }
  };
  stream(job, take_rows, settings);
}

}  // namespace nimbit
