#include "host/rows/source.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/rows/groups.hpp"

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

RowResult RowSource::send(const RowOptions& options, RowSink sink) const {
  sink.picker = options.picker;
  if (!tallying.tallies) return run(options, &sink);
  RowResult result = run(options, nullptr);
  const std::vector<Column> groups = groups_of(tallying, result.totals);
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
  if (format.offset && kind != Format::kBfile && kind != Format::kGp) {
    throw Refusal(fmt::format("`offset` numbers terms, and {} has no indices", name_of(kind)),
                  "use bfile or gp");
  }
  if (kind == Format::kBfile && !format.offset && (tallying.tallies || picks || has_gaps)) {
    throw Refusal("a b-file has no gaps, and these rows may have some",
                  "number them with `offset` K, or use rows or csv");
  }
  if (picks && columns == 0)
    throw Refusal("`records` and `first` follow a statistic; name one with `stat`");
  // The terms are the keys if there is no statistic, or the second one if the first picks rows.
  const bool shows_one = format.lists_terms() || kind == Format::kBfile || kind == Format::kPng;
  if (tallying.tallies || !shows_one || columns == 1) return;
  if (format.lists_terms() && columns <= (picks ? 2U : 1U)) return;
  throw Refusal(
      fmt::format("a {}'s {} shows one statistic; name one with `stat`", noun, name_of(kind)));
}

RowResult RowSource::write(const RowOptions& options, const RowFormat& format,
                           Output& output) const {
  if (tallying.tallies) {
    RowResult result = run(options, nullptr);
    result.report.notes =
        write_groups(groups_of(tallying, result.totals), tallying.marks.empty(), format, output);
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
  if (counts_later) output.replace_start(format.header(result.totals.count));
  return result;
}

}  // namespace nimbit
