// The two commands that sweep: `sweep` over the m of orbits, and `orders` over moduli.
#include <fmt/ranges.h>

#include "host/api/call.hpp"
#include "host/base/long_numbers.hpp"
#include "host/io/checksum.hpp"
#include "host/io/number_list.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/sweep_writers.hpp"
#include "host/run/formulas.hpp"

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
  return {orders.primes_only ? Subset::kPrimes : Subset::kAll, false,
          parse_base(orders.base.value_or("2"))};
}

template <class Job>
SweepJob plan_arguments(const Job& given, const Call& call) {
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
  return job;
}

// A job as it was read, apart from its format.
struct Plan {
  SweepJob job;
  Subset selection;  // as it was given
  Picker picker;
  bool summary;
  u64 limit = kMaxU64;
};

template <class Job>
Plan plan(const Job& given, bool summary, const Call& call) {
  const Question& question = given.question;
  Plan plan{plan_arguments(given, call), moduli_of(given).selection, kind_of(given.keep, summary),
            summary};
  SweepJob& job = plan.job;
  ask(job, question.count_at ? "" : given.statistics, question.where);
  check_limits(job);
  if (question.limit) plan.limit = parse_number(*question.limit, "`limit`", {1, kMaxU64 - 1});
  job.query.tallies = question.histogram || question.count_at;
  if (job.query.tallies && (summary || plan.picker || (question.histogram && question.count_at)))
    throw Refusal("`histogram` and `count-at` exclude each other, `summary`, `records` and `first`",
                  "give one of them");
  if (question.histogram && job.stats.size() != 1)
    throw Refusal("`histogram` counts the values of one statistic", "name one with `stat`");
  if (!question.count_at) return plan;
  if (job.list || question.limit)
    throw Refusal("`count-at` counts up to marks in a whole range",
                  job.list ? "give a range, not a list" : "leave out `limit`");
  job.query.marks = parse_marks(*question.count_at, job.window.first, job.window.last());
  return plan;
}

Totals totals_of(const SweepJob& job, const SweepOptions& options) {
  const auto [summary, report] = summarise_sweep(job, options);
  Totals totals{{{"count", std::to_string(summary.count)}}, report};
  for (std::size_t s = 0; s < job.stats.size(); ++s) {
    const std::string name = column_name(job, job.stats[s]);
    const Summary::Total& total = summary.totals[s];
    totals.fields.push_back({name + ".sum", total.sum.get_str()});
    totals.fields.push_back({name + ".max", {}});
    if (summary.count > 0) totals.fields.back().number = fmt::to_string(total.max);
    totals.fields.push_back({name + ".argmax", {}});
    if (summary.count > 0) totals.fields.back().number = fmt::to_string(job.argument(total.argmax));
  }
  return totals;
}

RowFormat format_of(const Plan& plan, const Option& offset, const Destination& destination) {
  const Destination::Channel& channel = destination.channel();
  const bool is_limited = plan.limit != kMaxU64;
  if (is_limited && channel.options.shard && (plan.summary || plan.job.query.tallies))
    throw Refusal("a shard cannot tell which of its rows are within `limit`",
                  "leave out one of the two");
  if (plan.summary && offset)
    throw Refusal("`offset` numbers rows, and `summary` has none", "give one");
  if (plan.summary) return {summary_format(destination)};
  RowFormat format{channel.format().value_or(offset ? Format::kBfile : Format::kRows),
                   csv_header_of(field_names(plan.job))};
  constexpr i64 kLargestOffset = i64{1} << 62;
  if (offset)
    format.offset =
        parse_long_number(*offset, "`offset`", {-kLargestOffset, kLargestOffset}).get_si();
  if (format.format == Format::kJson)
    throw Refusal("a sweep's JSON is its summary", "add `summary`");
  if (format.format == Format::kPng && (channel.options.shard || is_limited)) {
    throw Refusal("a picture's scale depends on all of the sweep",
                  is_limited ? "leave out `limit`" : "leave out `shard`");
  }
  check_format(plan.job, format, plan.picker);
  return format;
}

// A list is known by its length and its checksum.
std::string describe_list(std::span<const u64> list) {
  const std::string_view bytes(reinterpret_cast<const char*>(list.data()), list.size_bytes());
  return fmt::format("list:{}:{}", list.size(), Checksum::of(bytes));
}

LongJob describe(const Plan& plan, const RowFormat& format) {
  const SweepJob& job = plan.job;
  const Query& query = job.query;
  const auto given = [](bool is_given, const auto& value) {
    return is_given ? Option(value) : Option();
  };
  const std::vector<std::string> names = column_names(job);
  const std::string text =
      (job.moduli.of_orbits ? "sweep " : "orders ") +
      (job.list ? describe_list(*job.list)
                : fmt::format("{}..{}", job.window.first, job.window.last())) +
      job_words("base", given(!job.moduli.of_orbits, job.moduli.base)) +
      job_words("stat", given(names.size() > 1,
                              fmt::format("{}", fmt::join(std::span(names).subspan(1), ",")))) +
      job_flag("full", plan.selection == Subset::kFull) +
      job_flag("primes", plan.selection == Subset::kPrimes) + job_flag("summary", plan.summary) +
      job_flags(
          {plan.picker == RowFilter::Kind::kRecords, plan.picker == RowFilter::Kind::kFirst}) +
      job_words("where", given(!query.asked_filter.empty(), query.asked_filter)) +
      job_words("limit", given(plan.limit != kMaxU64, plan.limit)) +
      job_flag("histogram", query.tallies && query.marks.empty()) +
      job_words("count-at", given(!query.marks.empty(), describe_list(query.marks))) +
      job_words("offset", given(format.offset.has_value(), format.offset.value_or(0)));
  if (plan.summary) return {text, {Recipe::Kind::kSummary, format}};
  if (query.tallies) return {text, {Recipe::Kind::kCounts, format}};
  return {text, {Recipe::Kind::kRows, format, plan.picker, plan.limit}};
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
    const Plan whole = plan(job, false, call);
    check_format(whole.job, {}, whole.picker);
    if (job.question.offset) throw Refusal("`offset` is for a file", "use write()");
    const SweepOptions options{.run = call.options(), .limit = whole.limit};
    const std::vector<std::string> names = field_names(whole.job);
    if (whole.job.query.tallies) {
      const auto [summary, report] = summarise_sweep(whole.job, options);
      const std::vector<Column> columns = rows_of_tally(whole.job.query, summary.tally).columns;
      hand_over(take,
                Batch{{{names[0], columns[0].low, columns[0].high}, {names[1], columns[1].low}}});
      return call.complete(report);
    }
    Consumer unpacker([&](std::string_view bytes) {
      if (bytes.empty()) return;
      const auto next = [&] { return take_words(bytes, take_words(bytes, 1)[0]); };
      Batch batch{{{names[0], next()}}};
      for (const std::string& name : std::span(names).subspan(1))
        batch.columns.push_back({name, next(), next()});
      hand_over(take, std::move(batch));
    });
    return call.complete(
        stream_sweep(whole.job, options, {pack_rows, unpacker, "", whole.picker}).report);
  });
}

template <class Job>
Totals summarise_job(const Job& job, const Settings& settings) {
  return make_call(settings, unit_of(job), [&](Call& call) {
    const Plan whole = plan(job, true, call);
    return call.complete(totals_of(whole.job, {.run = call.options(), .limit = whole.limit}));
  });
}

template <class Job>
Report write_job(const Job& job, Destination& destination, const Settings& settings) {
  return make_call(settings, unit_of(job), [&](Call& call) {
    const Destination::Channel& channel = destination.channel();
    const Plan whole = plan(job, job.summary, call);
    const RowFormat format = format_of(whole, job.question.offset, destination);
    const SweepJob part = part_of(whole.job, channel.part);
    Output& output = call.open(destination, describe(whole, format));
    if (part.window.count == 0) return call.finish({});
    // Which of a shard's records are the job's is known only when the shards are merged.
    SweepOptions options{.run = call.options(),
                         .journal = call.journal(),
                         .limit = channel.options.shard && whole.picker ? kMaxU64 : whole.limit};
    if (job.summary) return call.finish(destination, totals_of(part, options), format.format);
    if (format.format == Format::kBfile || format.format == Format::kData)
      options.run = options.run.for_bfile(static_cast<double>(
          std::min(whole.job.window.count / (whole.job.has_gaps() ? 50 : 1), whole.limit)));
    return call.finish(write_sweep(part, options, channel.options.shard ? RowFormat{} : format,
                                   output, whole.picker)
                           .report);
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
