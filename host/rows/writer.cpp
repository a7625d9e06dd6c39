#include "host/rows/writer.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/io/counts_writer.hpp"

namespace nimbit {
namespace {

RowResult write_tally(const RowSource& source, const RowFormat& format, Output& output) {
  RowResult result = source.run(nullptr, source.journal);
  const Rows rows = rows_of_tally(source.tallying, result.summary.tally);
  std::vector<Count> counts;
  counts.reserve(rows.keys.size());
  for (std::size_t row = 0; row < rows.keys.size(); ++row)
    counts.push_back({rows.columns[0][row], rows.columns[1].low[row]});
  result.report.notes = write_tally_rows(counts, source.tallying.marks.empty(), format, output);
  return result;
}

// The header of npy has the number of rows, which a stream cannot be given afterwards.
u64 count_beforehand(const RowSource& source, Picker picker) {
  if (source.count && !picker) return *source.count;
  Consumer nowhere([](std::string_view) {});
  const RowSink counter{[](const Rows&, u64, Text&) {}, nowhere, "", picker};
  return source.run(&counter, nullptr).summary.count;
}

}  // namespace

void check_format(const RowSource& source, const RowFormat& format, Picker picker) {
  // Faults that no other option can fix are tested first, so that no hint leads to another refusal.
  const Format kind = format.format;
  const bool tallies = source.tallying.tallies;
  const std::size_t columns = source.names.size() - 1;
  if (kind == Format::kGrid || kind == Format::kPositions) {
    throw Refusal(fmt::format("a {} cannot be written as {}", source.noun, name_of(kind)),
                  "use rows, csv, gp or npy");
  }
  if (format.offset && kind != Format::kBfile && kind != Format::kGp) {
    throw Refusal(fmt::format("`offset` numbers terms, and {} has no indices", name_of(kind)),
                  "use bfile or gp");
  }
  if (kind == Format::kBfile && !format.offset && (tallies || picker || !source.count)) {
    throw Refusal("a b-file has no gaps, and these rows may have some",
                  "number them with `offset` K, or use rows or csv");
  }
  if (picker && columns == 0)
    throw Refusal("`records` and `first` follow a statistic; name one with `stat`");
  // The terms are the keys if there is no statistic, or the second one if the first picks rows.
  const bool lists_terms = format.offset || kind == Format::kData;
  if (tallies || (!lists_terms && kind != Format::kBfile && kind != Format::kPng)) return;
  if (columns == 1 || (lists_terms && columns <= (picker ? 2U : 1U))) return;
  throw Refusal(fmt::format("a {}'s {} shows one statistic; name one with `stat`", source.noun,
                            name_of(kind)));
}

RowResult write_rows(const RowSource& source, const RowFormat& format, Output& output,
                     Picker picker) {
  if (source.tallying.tallies) return write_tally(source, format, output);
  const bool counts_later = format.format == Format::kNpy && output.can_replace_start();
  const bool counts_first = format.format == Format::kNpy && !counts_later;
  const RowSink sink{
      .format = [&](const Rows& rows, u64 before, Text& text) { format.add(rows, before, text); },
      .output = output,
      .header = format.header(counts_first ? count_beforehand(source, picker) : 0),
      .filter = picker,
      .shows_picked = !format.quotes_first &&
                      (format.format == Format::kRows || format.format == Format::kCsv)};
  RowResult result = source.run(&sink, source.journal);
  output.write(format.ending());
  if (counts_later) output.replace_start(format.header(result.summary.count));
  return result;
}

Rows rows_of_tally(const Tallying& tallying, const Histogram& tally) {
  std::vector<Histogram::Entry> entries = tally.entries();
  if (!tallying.marks.empty()) {
    auto next = entries.begin();
    std::vector<Histogram::Entry> counts;
    for (u64 count = 0; const u64 mark : tallying.marks) {
      if (next != entries.end() && next->value == i128{counts.size()}) count += next++->count;
      counts.push_back({mark, count});
    }
    entries = std::move(counts);
  }
  const std::vector<u64> zeros(entries.size());
  Rows rows{zeros, {{zeros, zeros}, {zeros, {}}}};
  for (std::size_t row = 0; row < entries.size(); ++row) {
    rows.keys[row] = row;
    rows.columns[0].set(row, entries[row].value);
    rows.columns[1].set(row, entries[row].count);
  }
  return rows;
}

}  // namespace nimbit
