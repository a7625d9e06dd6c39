// The two commands that sweep: `sweep` over the m of orbits, and `orders` over moduli.
#include "host/api/call.hpp"
#include "host/base/long_numbers.hpp"
#include "host/io/checksum.hpp"
#include "host/io/number_list.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep_writers.hpp"

namespace nimbit {
namespace {

Moduli moduli_of(const Sweep& sweep) {
  if (sweep.full_only && sweep.primes_only) {
    throw Refusal("`full` already keeps only m = 1 and m with a prime 2m - 1",
                  "leave out `primes`");
  }
  if (sweep.full_only) return {Subset::kFull};
  return {sweep.primes_only ? Subset::kPrimes : Subset::kAll};
}

Moduli moduli_of(const Orders& orders) {
  constexpr i32 kLargestBase = 0x7FFF'FFFF;
  const mpz_class base =
      parse_long_number(orders.base.value_or("2"), "the base", {-kLargestBase, kLargestBase});
  if (abs(base) < 2)
    throw Refusal("the base cannot be " + base.get_str(), "choose one with 2 <= |B| < 2^31");
  return {orders.primes_only ? Subset::kPrimes : Subset::kAll, false,
          static_cast<i32>(base.get_si())};
}

template <class Job>
SweepJob plan(const Job& given, const Call& call) {
  SweepJob job{.window = {}, .stats = {}, .moduli = moduli_of(given)};
  const Limits limits{1, largest_argument(job.moduli)};
  const char* name = argument_name(job.moduli);
  if (given.range && !given.list.empty()) throw Refusal("a job has a range or a list, not both");
  Range range{given.first, given.last};
  std::vector<u64> list = given.list;
  if (given.range && is_number_list(*given.range)) {
    list = read_number_list(*given.range, name, limits, call.options().warn);
  } else if (given.range) {
    range = parse_range(*given.range, name, limits);
  }
  if (!list.empty()) {
    range = {1, list.size()};
    job.list = std::make_shared<std::vector<u64>>(std::move(list));
  }
  if (range.last < range.first) throw Refusal("the range is reversed");
  job.window = {range.first, range.last - range.first + 1};
  if (!given.statistics.empty()) job.stats = parse_stats(given.statistics, job.moduli.of_orbits);
  check_limits(job);
  return job;
}

Totals totals_of(const SweepJob& job, const SweepOptions& options) {
  const auto [summary, report] = summarise_sweep(job, options);
  Totals totals{{{"count", std::to_string(summary.count)}}, report};
  for (std::size_t s = 0; s < job.stats.size(); ++s) {
    const std::string name = name_of(job.stats[s]);
    const Summary::Total& total = summary.totals[s];
    totals.fields.push_back({name + ".sum", total.sum.get_str()});
    totals.fields.push_back({name + ".max", {}});
    if (summary.count > 0) totals.fields.back().number = fmt::to_string(total.max);
    totals.fields.push_back({name + ".argmax", {}});
    if (summary.count > 0) totals.fields.back().number = fmt::to_string(job.argument(total.argmax));
  }
  return totals;
}

Format format_of(const SweepJob& job, Filter keep, bool summary, const Destination& destination) {
  const bool filtered = kind_of(keep, summary).has_value();
  if (summary) return summary_format(destination);
  const Format format = destination.channel().format().value_or(Format::kRows);
  if (format == Format::kJson) throw Refusal("a sweep's JSON is its summary", "add `summary`");
  if (format == Format::kPng && destination.channel().options.shard)
    throw Refusal("a picture's scale depends on all of the sweep", "leave out `shard`");
  check_format(job, format, filtered);
  return format;
}

// A list is known by its length and its checksum.
std::string describe_arguments(const SweepJob& job) {
  if (!job.list) return fmt::format("{}..{}", job.window.first, job.window.last());
  const std::string_view bytes(reinterpret_cast<const char*>(job.list->data()),
                               job.list->size() * sizeof(u64));
  return fmt::format("list:{}:{}", job.list->size(), Checksum::of(bytes));
}

LongJob describe(const SweepJob& job, Filter keep, bool summary, Format format) {
  Option stats;
  for (const Stat& stat : job.stats) stats = (stats ? *stats + ',' : "") + name_of(stat);
  const Moduli moduli = job.moduli;
  const std::string text = (moduli.of_orbits ? "sweep " : "orders ") + describe_arguments(job) +
                           job_words("base", moduli.of_orbits ? Option() : moduli.base) +
                           job_words("stat", stats) +
                           job_flag("full", moduli.selection == Subset::kFull) +
                           job_flag("primes", moduli.selection == Subset::kPrimes) +
                           job_flag("summary", summary) + job_flags(keep);
  if (summary) return {text, {Recipe::Kind::kSummary, format}};
  return {text, {Recipe::Kind::kRows, format, csv_header(job), false, kind_of(keep)}};
}

// Packs the keys, and then the low and the high words of each column. Each list follows its length.
void pack_rows(const Rows& rows, u64 /*rows_before*/, Text& text) {
  const auto pack = [&](std::span<const u64> words) {
    const u64 count = std::min(words.size(), rows.keys.size());
    char* out = put_words(text.room((count + 1) * sizeof(u64)), {&count, 1});
    text.commit(put_words(out, words.first(count)));
  };
  if (rows.keys.empty()) return;
  pack(rows.keys);
  for (const Column& column : rows.columns) {
    pack(column.low);
    pack(column.high);
  }
}

const char* unit_of(const Sweep& /*job*/) { return "values of m"; }
const char* unit_of(const Orders& /*job*/) { return "values of N"; }

template <class Job>
Report stream_job(const Job& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, unit_of(job), [&](Call& call) {
    const SweepJob whole = plan(job, call);
    std::optional<RowFilter> filter;
    if (const auto kind = kind_of(job.keep)) filter.emplace(*kind);
    check_format(whole, Format::kRows, filter.has_value());
    Consumer unpacker([&](std::string_view bytes) {
      if (bytes.empty()) return;
      const auto next = [&] { return take_words(bytes, take_words(bytes, 1)[0]); };
      Batch batch{{{argument_name(whole.moduli), next()}}};
      for (const Stat& stat : whole.stats) batch.columns.push_back({name_of(stat), next(), next()});
      hand_over(take, std::move(batch));
    });
    const RowSink sink{
        .format = pack_rows, .output = unpacker, .filter = filter ? &*filter : nullptr};
    return call.complete(stream_sweep(whole, {call.options()}, sink).report);
  });
}

template <class Job>
Totals summarise_job(const Job& job, const Settings& settings) {
  return make_call(settings, unit_of(job), [&](Call& call) {
    kind_of(job.keep, true);
    return call.complete(totals_of(plan(job, call), {call.options()}));
  });
}

template <class Job>
Report write_job(const Job& job, Destination& destination, const Settings& settings) {
  return make_call(settings, unit_of(job), [&](Call& call) {
    const SweepJob whole = plan(job, call);
    const Format format = format_of(whole, job.keep, job.summary, destination);
    const SweepJob part = part_of(whole, destination.channel().part);
    Output& output = call.open(destination, describe(whole, job.keep, job.summary, format));
    if (part.window.count == 0) return call.finish({});
    SweepOptions options{.run = call.options(), .journal = call.journal()};
    if (job.summary) return call.finish(destination, totals_of(part, options), format);
    if (format == Format::kBfile)
      options.run = options.run.for_bfile(static_cast<double>(whole.window.count));
    return call.finish(write_sweep(part, options, destination.channel().written_as(format), output,
                                   kind_of(job.keep)));
  });
}

}  // namespace

Report stream(const Sweep& job, const TakeBatch& take, const Settings& settings) {
  return stream_job(job, take, settings);
}

Totals summarise(const Sweep& job, const Settings& settings) {
  return summarise_job(job, settings);
}

Report write(const Sweep& job, Destination& destination, const Settings& settings) {
  return write_job(job, destination, settings);
}

Report stream(const Orders& job, const TakeBatch& take, const Settings& settings) {
  return stream_job(job, take, settings);
}

Totals summarise(const Orders& job, const Settings& settings) {
  return summarise_job(job, settings);
}

Report write(const Orders& job, Destination& destination, const Settings& settings) {
  return write_job(job, destination, settings);
}

void sweep(const Sweep& job, const std::function<void(std::uint64_t, std::span<const Wide>)>& take,
           const Settings& settings) {
  const auto take_rows = [&](const Batch& batch) {
    std::vector<Wide> values(batch.columns.size() - 1);
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (batch.columns[i + 1].value(row) < 0)
          throw Refusal(batch.columns[i + 1].name + " has a negative value", "use stream()");
        values[i] = batch.columns[i + 1][row];
      }
      take(batch.columns[0].low[row], values);
    }
  };
  stream(job, take_rows, settings);
}

}  // namespace nimbit
