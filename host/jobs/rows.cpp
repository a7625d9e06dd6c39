#include "host/jobs/rows.hpp"

#include <fmt/ranges.h>

#include "host/base/long_numbers.hpp"
#include "host/io/checksum.hpp"

namespace nimbit {
namespace {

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

ColumnType type_holding(Interval values) {
  if (values.low >= INT64_MIN && values.high <= INT64_MAX) return ColumnType::kSigned;
  return values.low >= 0 && values.high <= kMaxU64 ? ColumnType::kUnsigned : ColumnType::kWide;
}

// The bounds of a census, whose rows have labels, are only guesses.
// A reader may cut each value down to its column's type, so a value past that must not be handed
// over.
void require_fit(const Batch::Column& column) {
  if (column.type == ColumnType::kWide) return;
  const u64 sign_bit = column.type == ColumnType::kSigned ? 1 : 0;
  u64 misfit = 0;
  for (std::size_t row = 0; row < column.low.size(); ++row)
    misfit |= (column.high.empty() ? 0 : column.high[row]) + (column.low[row] >> 63 & sign_bit);
  if (misfit != 0)
    throw Refusal(fmt::format("a value of {} does not fit its column", column.name),
                  "write the rows to an `output`");
}

}  // namespace

RowRequest::RowRequest(const Question& question, Filter keep, bool wants_summary,
                       std::size_t columns)
    : picker(kind_of(keep, wants_summary)),
      summary(wants_summary),
      tallies(question.histogram || question.count_at) {
  constexpr i64 kLargestOffset = i64{1} << 62;
  if (question.limit) limit = parse_number(*question.limit, "`limit`", {1, kMaxU64 - 1});
  if (tallies && (summary || picker || (question.histogram && question.count_at))) {
    throw Refusal("`histogram` and `count-at` exclude each other, `summary`, `records` and `first`",
                  "give one of them");
  }
  if (question.histogram && columns != 1)
    throw Refusal("`histogram` counts the values of one statistic", "name one with `stat`");
  if (!question.offset) return;
  if (summary) throw Refusal("`offset` numbers rows, and `summary` has none", "give one");
  offset =
      parse_long_number(*question.offset, "`offset`", {-kLargestOffset, kLargestOffset}).get_si();
}

RowFormat RowRequest::format(const RowSource& source, const Destination& destination) const {
  const Destination::Channel& channel = destination.channel();
  if (limit != kMaxU64 && channel.options.shard && (summary || tallies)) {
    throw Refusal("a shard cannot tell which of its rows are within `limit`",
                  "leave out one of the two");
  }
  if (summary) return {summary_format(destination)};
  const Format chosen = channel.format().value_or(offset ? Format::kBfile : Format::kRows);
  if (chosen == Format::kJson)
    throw Refusal(fmt::format("a {}'s JSON is its summary", source.noun), "add `summary`");
  return {chosen, csv_header_of(source.fields()), offset};
}

std::optional<figure::Style> RowRequest::figure(const RowSource& source,
                                                const Destination& destination,
                                                const std::string& title) const {
  auto style = summary ? std::nullopt : destination.channel().figure(title);
  if (!style) return std::nullopt;
  if (offset) throw Refusal("`offset` numbers terms, and a figure has no indices", "leave it out");
  check_plot(source, picker);
  if (picker)
    style->title += picker == RowFilter::Kind::kRecords ? ", records" : ", first of each value";
  if (limit != kMaxU64) style->title += fmt::format(", limited to the first {}", limit);
  return style;
}

LongJob RowRequest::with_rows(LongJob job, const RowSource& source, const std::string& where,
                              const RowFormat& format) const {
  const std::span columns = std::span(source.names).subspan(1);
  if (!columns.empty()) job.readings["stat"] = fmt::to_string(fmt::join(columns, ","));
  if (!where.empty()) job.readings["where"] = where;
  if (!source.tallying.marks.empty())
    job.readings["count-at"] = describe_list(source.tallying.marks);
  job.recipe = {Recipe::Kind::kRows, format, picker, limit};
  if (summary) job.recipe = {Recipe::Kind::kSummary, format};
  if (tallies) job.recipe = {Recipe::Kind::kCounts, format};
  return job;
}

std::string describe_list(std::span<const u64> list) {
  const std::string_view bytes(reinterpret_cast<const char*>(list.data()), list.size_bytes());
  return fmt::format("list:{}:{}", list.size(), Checksum::of(bytes));
}

Totals totals_of(const RowSource& source, const std::function<std::string(u64)>& name_of) {
  const auto [summary, report] = source.run(nullptr, source.journal);
  Totals totals{{{"count", std::to_string(summary.count)}}, report};
  for (std::size_t s = 0; s < summary.totals.size(); ++s) {
    const std::string& name = source.names[s + 1];
    const Summary::Total& total = summary.totals[s];
    totals.fields.push_back({name + ".sum", total.sum.get_str()});
    totals.fields.push_back({name + ".max", {}});
    if (summary.count > 0) totals.fields.back().number = fmt::to_string(total.max);
    totals.fields.push_back({name + ".argmax", {}});
    if (summary.count > 0) totals.fields.back().number = name_of(total.argmax);
  }
  return totals;
}

Report stream_rows(const RowSource& source, const RowRequest& request,
                   std::span<const Interval> bounds, const TakeBatch& take,
                   const std::function<std::string(u64)>& label_of) {
  check_format(source, {}, request.picker);
  if (request.offset)
    throw Refusal("`offset` is for a file", "write the rows to an `output`, or leave it out");
  const std::vector<std::string> names = source.fields();
  std::vector<ColumnType> types(bounds.size());
  std::ranges::transform(bounds, types.begin(), type_holding);
  if (request.tallies) {
    const bool by_marks = !source.tallying.marks.empty();
    types = {by_marks ? types.front() : types.back(), ColumnType::kSigned};
  }
  const auto hand_on = [&](Batch batch) {
    for (std::size_t i = 0; i < types.size(); ++i) {
      batch.columns[i].type = types[i];
      if (label_of) require_fit(batch.columns[i]);
    }
    hand_over(take, std::move(batch));
  };
  const auto with_columns = [&](Report report) {
    report.columns = names;
    report.column_types = types;
    return report;
  };
  if (request.tallies) {
    const auto [summary, report] = source.run(nullptr, nullptr);
    const std::vector<Column> columns = rows_of_tally(source.tallying, summary.tally).columns;
    hand_on({{{names[0], columns[0].low, columns[0].high}, {names[1], columns[1].low}}});
    return with_columns(report);
  }
  Consumer unpacker([&](std::string_view bytes) {
    if (bytes.empty()) return;
    const auto next = [&] { return take_words(bytes, take_words(bytes, 1)[0]); };
    Batch batch{{{names[0], next()}}};
    for (const std::string& name : std::span(names).subspan(1))
      batch.columns.push_back({name, next(), next()});
    if (label_of)
      std::ranges::transform(batch.columns[0].low, std::back_inserter(batch.labels), label_of);
    hand_on(std::move(batch));
  });
  const RowSink sink{pack_rows, unpacker, "", request.picker};
  return with_columns(source.run(&sink, nullptr).report);
}

}  // namespace nimbit
