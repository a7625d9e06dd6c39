#include "host/jobs/rows.hpp"

#include <fmt/ranges.h>

#include "host/base/long_numbers.hpp"
#include "host/io/checksum.hpp"
#include "host/rows/formulas.hpp"
#include "host/rows/plot.hpp"

namespace nimbit {
namespace {

ColumnType type_holding(Interval values) {
  if (values.low >= INT64_MIN && values.high <= INT64_MAX) return ColumnType::kSigned;
  return values.low >= 0 && values.high <= kMaxU64 ? ColumnType::kUnsigned : ColumnType::kWide;
}

// `batch` comes with the names and the types of its columns. A reader may cut each value down to
// its column's type, so where the types are only guessed, a value past that is refused.
Batch batch_of(const RowView& rows, Batch batch, bool has_guessed_types) {
  for (std::size_t field = 0; field < rows.size(); ++field) {
    Batch::Column& column = batch.columns.at(field);
    column.low.assign(rows[field].low.begin(), rows[field].low.end());
    column.high.assign(rows[field].high.begin(), rows[field].high.end());
    if (!has_guessed_types || column.type == ColumnType::kWide) continue;
    for (std::size_t row = 0; row < column.low.size(); ++row) {
      if (rows[field].fits_word(row, column.type == ColumnType::kSigned ? 1 : 0)) continue;
      throw Refusal(fmt::format("a value of {} does not fit its column", column.name),
                    "write the rows to an `output`");
    }
  }
  return batch;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): each thread needs its own copy
void add_labels(Batch& batch, Labeller label) {
  batch.labels.reserve(batch.rows());
  for (const u64 key : batch.columns[0].low) {
    Text text;
    label(key, text);
    batch.labels.emplace_back(text.view());
  }
}

}  // namespace

RowJob::RowJob(std::unique_ptr<RowSource> source, const Question& question, Filter keep,
               bool summary)
    : source_(std::move(source)),
      question_(question),
      picker_(kind_of(keep, summary)),
      summary_(summary) {
  constexpr i64 kLargestOffset = i64{1} << 62;
  if (question.limit) limit_ = parse_number(*question.limit, "`limit`", {1, kMaxU64 - 1});
  const std::array forms{question.by.has_value(), question.histogram, question.count_at.has_value(),
                         summary, picker_.has_value()};
  if (std::ranges::count(forms, true) > 1) {
    throw Refusal(
        "`by`, `histogram` and `count-at` exclude each other, `summary`, `records` and `first`",
        "give one of them");
  }
  if (question.histogram && source_->names.size() != 2)
    throw Refusal("`histogram` counts the values of one statistic", "name one with `stat`");
  if (!question.offset) return;
  if (summary) throw Refusal("`offset` numbers rows, and `summary` has none", "give one");
  offset_ =
      parse_long_number(*question.offset, "`offset`", {-kLargestOffset, kLargestOffset}).get_si();
}

Report RowJob::stream(const TakeBatch& take, Call& call) const {
  const RowSource& source = *source_;
  source.check({}, picker_);
  if (offset_)
    throw Refusal("`offset` is for a file", "write the rows to an `output`, or leave it out");
  const std::vector<std::string> names = source.fields();
  std::vector<ColumnType> types(names.size());
  std::ranges::transform(source.field_bounds(), types.begin(), type_holding);
  Batch empty;
  for (std::size_t field = 0; field < names.size(); ++field)
    empty.columns.push_back({.name = names[field], .type = types[field]});
  const auto make_batch = [&](const RowView& rows, u64 /*rows_before*/) {
    Batch batch = batch_of(rows, empty, source.labeller != nullptr);
    if (source.labeller && !source.tallying.tallies) add_labels(batch, source.labeller);
    return [&take, batch = std::move(batch)]() mutable { hand_over(take, std::move(batch)); };
  };
  Report report = source
                      .send(options_of(call.options(), call.journal()),
                            {.prepare = make_batch, .numbers_rows = false})
                      .report;
  report.columns = names;
  report.column_types = types;
  return call.complete(report);
}

Totals RowJob::summarise(Call& call) const {
  const auto [found, report] = source_->run(options_of(call.options(), call.journal()), nullptr);
  Totals totals{.fields = {{"count", std::to_string(found.count)}}, .report = report};
  for (std::size_t s = 0; s < found.stats.size(); ++s) {
    const std::string& name = source_->names[s + 1];
    const StatTotal& total = found.stats[s];
    totals.fields.push_back({name + ".sum", sum_of(total).get_str()});
    totals.fields.push_back({name + ".max", {}});
    if (found.count > 0) totals.fields.back().number = fmt::to_string(total.max());
    totals.fields.push_back({name + ".argmax", {}});
    if (found.count > 0) totals.fields.back().number = source_->name_of_row(total.argmax);
  }
  return call.complete(totals);
}

RowFormat RowJob::format_for(const Destination& destination, bool is_figure) const {
  const Destination::Channel& channel = destination.channel();
  const bool tallies = source_->tallying.tallies;
  if (limit_ != kMaxU64 && channel.options.shard && (summary_ || tallies)) {
    throw Refusal("a shard cannot tell which of its rows are within `limit`",
                  "leave out one of the two");
  }
  if (summary_) return {.format = summary_format(destination)};
  const Format chosen = channel.format().value_or(offset_ ? Format::kBfile : Format::kRows);
  if (chosen == Format::kJson)
    throw Refusal(fmt::format("a {}'s JSON is its summary", source_->noun), "add `summary`");
  RowFormat format{
      .format = chosen, .csv_header = csv_header_of(source_->fields()), .offset = offset_};
  if (is_figure) return format;
  source_->check(format, picker_);
  if (chosen == Format::kPng && (channel.options.shard || limit_ != kMaxU64)) {
    throw Refusal(fmt::format("a picture's scale depends on all of the {}", source_->noun),
                  limit_ != kMaxU64 ? "leave out `limit`" : "leave out `shard`");
  }
  format.has_labels = source_->labeller && !tallies && chosen != Format::kNpy;
  return format;
}

std::optional<figure::Style> RowJob::figure_for(const Destination& destination,
                                                const std::string& title) const {
  auto style = summary_ ? std::nullopt : destination.channel().figure(title);
  if (!style) return std::nullopt;
  if (offset_) throw Refusal("`offset` numbers terms, and a figure has no indices", "leave it out");
  source_->check({.format = Format::kSvg}, picker_);
  if (!source_->has_parameters && source_->fields().size() > (source_->tallying.tallies ? 2U : 3U))
    throw Refusal("a figure shows one statistic, or one against another", "name fewer with `stat`");
  if (picker_)
    style->title += picker_ == RowFilter::Kind::kRecords ? ", records" : ", first of each value";
  if (limit_ != kMaxU64) style->title += fmt::format(", limited to the first {}", limit_);
  if (question_.where) style->caption = "where " + *question_.where;
  return style;
}

Report RowJob::write(LongJob stored, const std::string& title, Destination& destination,
                     Call& call) {
  RowSource& source = *source_;
  const Destination::Channel& channel = destination.channel();
  const std::optional<figure::Style> figure = figure_for(destination, title);
  const RowFormat format = format_for(destination, figure.has_value());
  const std::span columns = std::span(source.names).subspan(1);
  stored.readings.emplace("stat",
                          columns.empty() ? Option() : fmt::to_string(fmt::join(columns, ",")));
  if (question_.where) stored.readings["where"] = RowExpression(*question_.where, "`where`").text();
  if (question_.by) stored.readings["by"] = source.names[1];
  if (question_.by || question_.count_at) {
    const std::vector<std::string> fields = source.fields();
    const std::string aggregates = fmt::to_string(fmt::join(std::span(fields).subspan(1), ","));
    stored.readings["stat"] = source.only_counts() ? Option() : aggregates;
  }
  if (!source.tallying.marks.empty())
    stored.readings["count-at"] = describe_list(source.tallying.marks);
  stored.recipe = {.kind = Recipe::Kind::kRows, .rows = format, .filter = picker_, .limit = limit_};
  if (summary_) stored.recipe = {.kind = Recipe::Kind::kSummary, .rows = format};
  if (source.tallying.tallies) stored.recipe = {.kind = Recipe::Kind::kCounts, .rows = format};
  if (channel.loan && channel.loan->keys != nullptr) *channel.loan->keys = source.keys.count;
  Output& output = call.open(destination, stored);

  RowOptions options = options_of(call.options(), call.journal());
  if (format.format == Format::kBfile || format.format == Format::kData) {
    constexpr u64 kKeysForARow = 50;  // a guess, where some keys have no row
    const u64 terms = std::min(source.keys.count / (source.has_gaps ? kKeysForARow : 1), limit_);
    options.run = options.run.for_bfile(static_cast<double>(terms));
  }
  source.keys = source.keys_of(channel.part);
  if (source.keys.count == 0)
    return call.finish({.rows = summary_ ? std::nullopt : std::optional<u64>(0)});
  if (summary_) return call.finish(destination, summarise(call), format.format);
  if (figure) return call.finish(plot_rows(source, options, *figure, output).report);
  if (!channel.options.shard) return call.finish(source.write(options, format, output).report);
  // Which of a shard's records are the job's is known only when the shards are merged.
  if (picker_) options.limit = kMaxU64;
  return call.finish(source.write(options, {.has_labels = format.has_labels}, output).report);
}

std::string describe_list(std::span<const u64> list) {
  const std::string_view bytes(reinterpret_cast<const char*>(list.data()), list.size_bytes());
  return fmt::format("list:{}:{}", list.size(), Checksum::of(bytes));
}

}  // namespace nimbit
