#include "host/rows/source.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"

namespace nimbit {
namespace {

// The header of npy has the number of rows, which a stream cannot be given afterwards.
u64 count_beforehand(const RowSource& source, RowOptions options) {
  if (!source.has_gaps && !options.picker) return std::min(source.keys.count, options.limit);
  const RowSink counter{.prepare = [](const RowView&, u64) { return RowSink::Delivery(); },
                        .picker = options.picker};
  options.journal = nullptr;
  return source.run(options, &counter).totals.count;
}

}  // namespace

RowSink text_sink(std::function<void(const RowView&, u64, Text&)> format, Output& output) {
  const auto texts = std::make_shared<TextPool>();
  return {.prepare = [format = std::move(format), texts, &output](const RowView& rows, u64 before) {
    const auto text = std::make_shared<Text>(texts->take());
    format(rows, before, *text);
    return [text, texts, &output] {
      output.write(text->view());
      texts->give_back(std::move(*text));
    };
  }};
}

std::vector<std::string> RowSource::fields() const {
  if (!tallying.tallies) return names;
  std::vector<std::string> all{names.at(tallying.marks.empty() ? 1 : 0)};
  for (const Aggregate& aggregate : aggregates) all.push_back(aggregate.name);
  return all;
}

std::vector<Interval> RowSource::field_bounds() const {
  if (!tallying.tallies) return bounds;
  std::vector<Interval> all{bounds.at(tallying.marks.empty() ? 1 : 0)};
  for (const Aggregate& aggregate : aggregates) {
    Interval bound = bounds.at(aggregate.field);
    if (aggregate.fold == Aggregate::Fold::kCount) bound = {.low = 0, .high = INT64_MAX};
    if (aggregate.fold == Aggregate::Fold::kSum) {
      const i128 most = Interval::kInfinite / keys.count;
      bound = {.low = std::clamp<i128>(bound.low, -most, 0) * keys.count,
               .high = std::clamp<i128>(bound.high, 0, most) * keys.count};
    }
    all.push_back(bound);
  }
  return all;
}

std::vector<Column> RowSource::reduce(const RowOptions& options, RowResult& result) const {
  std::vector<Column> columns;
  if (only_counts()) {
    result = run(options, nullptr);
    columns = columns_of(result.totals.tally);
  } else {
    Groups all(aggregates);
    const SavedState kept(options.journal, "groups", [&](Archive& archive) { all.list(archive); });
    const auto group = [&](const RowView& rows, u64 /*rows_before*/) {
      Groups some(aggregates);
      some.add_rows(rows, tallying);
      return [&all, some = std::move(some)] { all.add_cells(some.cells()); };
    };
    const RowSink sink{.prepare = group, .numbers_rows = false};
    result = run(options, &sink);
    columns = all.columns();
  }
  return tallying.marks.empty() ? columns : up_to_marks(columns, tallying.marks, aggregates);
}

RowResult RowSource::send(const RowOptions& options, RowSink sink) const {
  sink.picker = options.picker;
  if (!tallying.tallies) return run(options, &sink);
  RowResult result;
  const std::vector<Column> groups = reduce(options, result);
  result.totals.count = groups[0].low.size();
  sink.begin();
  if (result.totals.count == 0) return result;
  if (const auto delivery = sink.prepare(view_of(groups, 0, result.totals.count), 0)) delivery();
  return result;
}

void RowSource::check(const RowFormat& format, Picker picker) const {
  // Faults that no other option can fix are tested first, so that no hint leads to another refusal.
  const Format kind = format.format;
  const bool picks = picker.has_value();
  const std::size_t columns = names.size() - 1;
  if (kind == Format::kGrid || kind == Format::kPositions) {
    throw Refusal(fmt::format("a {} cannot be written as {}", noun, name_of(kind)),
                  "use rows, csv, gp or npy");
  }
  check_offset(format);
  if (kind == Format::kBfile && !format.offset && (tallying.tallies || picks || has_gaps)) {
    throw Refusal("a b-file has no gaps, and these rows may have some",
                  "number them with `offset` K, or use rows or csv");
  }
  if (picks && columns == 0)
    throw Refusal("`records` and `first` follow a statistic; name one with `stat`");
  // The terms are the keys if there is no statistic, or the second one if the first picks rows.
  const bool shows_one = format.lists_terms() || kind == Format::kBfile || kind == Format::kPng;
  if (!shows_one || (tallying.tallies ? aggregates.size() : columns) == 1) return;
  if (format.lists_terms() && !tallying.tallies && columns <= (picks ? 2U : 1U)) return;
  throw Refusal(
      fmt::format("a {}'s {} shows one statistic; name one with `stat`", noun, name_of(kind)));
}

RowResult RowSource::write(const RowOptions& options, const RowFormat& format,
                           Output& output) const {
  if (tallying.tallies) {
    RowResult result;
    write_groups(reduce(options, result), tallying.marks.size(), aggregates.back(), format, output,
                 result.report);
    return result;
  }
  const bool counts_later = format.format == Format::kNpy && output.can_replace_start();
  const bool counts_first = format.format == Format::kNpy && !counts_later;
  const std::string header = format.header(counts_first ? count_beforehand(*this, options) : 0);
  const auto format_rows = [&](const RowView& rows, u64 rows_before, Text& text) {
    format.add(rows, rows_before, text, labeller);
  };
  RowSink sink = text_sink(format_rows, output);
  sink.begin = [&] { output.write(header); };
  sink.numbers_rows = format.numbers_rows();
  sink.picker = options.picker;
  sink.shows_picked =
      !format.has_labels && (format.format == Format::kRows || format.format == Format::kCsv);
  RowResult result = run(options, &sink);
  output.write(format.ending());
  result.report.rows = result.totals.count;
  if (counts_later) output.replace_start(format.header(result.totals.count));
  return result;
}

}  // namespace nimbit
