#include "host/rows/groups.hpp"

#include <fmt/ranges.h>

#include <array>
#include <numeric>

#include "host/base/numbers.hpp"
#include "host/rows/formulas.hpp"

namespace nimbit {
namespace {

// Writes `count` rows, and returns that number. piece_at(first, count) returns a part of them.
u64 write_in_pieces(u64 count, const auto& piece_at, const RowFormat& format, Output& output) {
  constexpr u64 kPieceRows = 1 << 15;
  output.write(format.header(count));
  for (u64 first = 0; first < count; first += kPieceRows) {
    Text text;
    format.add(piece_at(first, std::min(kPieceRows, count - first)), first, text);
    output.write(text.view());
  }
  output.write(format.ending());
  return count;
}

void write_by_value(const Column& values, const Column& terms, const Aggregate& aggregate,
                    const RowFormat& format, Output& output, Report& report) {
  constexpr i128 kMostIndices = 1'000'000'000;
  const i128 offset = format.offset.value_or(0);
  const std::size_t groups = values.low.size();
  std::size_t next = 0;
  u64 left_out = 0;
  while (next < groups && values[next] < offset) left_out += terms.low[next++];
  if (next > 0) report.notes.emplace_back("the values below `offset` are left out");
  if (next > 0 && aggregate.fold == Aggregate::Fold::kCount)
    report.notes.back() += fmt::format("; their counts add up to {}", left_out);
  i128 last = next < groups && aggregate.adds() ? values[groups - 1] : offset - 1;
  if (!aggregate.adds()) {
    for (std::size_t group = next; group < groups && values[group] == last + 1; ++group) ++last;
    report.remark += fmt::format("{}no row has the key {}, so the terms end before it",
                                 report.remark.empty() ? "" : "; ", last + 1);
  }
  if (last >= offset + kMostIndices) {
    throw Refusal(fmt::format("`offset` gives a row to every value from {} to {}, and the limit is "
                              "10^9 rows",
                              offset, last),
                  "leave it out to list only the values that occur");
  }
  Column piece;
  const auto piece_at = [&](u64 first, u64 count) {
    piece.low.assign(count, 0);
    piece.high.assign(count, 0);
    for (; next < groups && values[next] < offset + first + count; ++next)
      piece.set(static_cast<std::size_t>(values[next] - offset - first), terms[next]);
    return view_of({&piece, 1}, 0, count);
  };
  report.rows = write_in_pieces(static_cast<u64>(last - offset + 1), piece_at, format, output);
}

std::vector<Column> wide_columns(std::size_t count, std::size_t rows) {
  return std::vector<Column>(count,
                             {.low = std::vector<u64>(rows), .high = std::vector<u64>(rows)});
}

// The one expression in the parentheses that end the text, if there is exactly one.
std::optional<std::string_view> sole_argument(std::string_view call) {
  const std::string_view inside = call.substr(call.find('(') + 1, call.size() - call.find('(') - 2);
  int depth = 0;
  for (const char c : inside) {
    depth += int{c == '('} - int{c == ')'};
    if (depth < 0 || (depth == 0 && c == ',')) return std::nullopt;
  }
  return call.ends_with(')') ? std::optional(inside) : std::nullopt;
}

}  // namespace

mpz_class sum_of(const StatTotal& total) {
  const std::array words{total.sum_low, total.sum_middle, total.sum_high};
  mpz_class sum;
  mpz_import(sum.get_mpz_t(), words.size(), -1, sizeof(u64), 0, 0, words.data());
  if (total.sum_high >> 63 != 0) sum -= mpz_class(1) << (64 * words.size());
  return sum;
}

std::string describe_totals(const RowTotals& totals, std::span<const std::string> names) {
  constexpr std::size_t kMostGroups = 8;
  std::string text = fmt::format("count {}", totals.count);
  for (std::size_t s = 0; totals.count > 0 && s < totals.stats.size(); ++s) {
    const StatTotal& total = totals.stats[s];
    text += fmt::format(", {} sum {} max {} at {}", names[s + 1], sum_of(total).get_str(),
                        total.max(), total.argmax);
  }
  const auto entries = totals.tally.entries();
  for (const auto& [value, count] : std::span(entries).first(std::min(entries.size(), kMostGroups)))
    text += fmt::format(", {} {} times", value, count);
  return text;
}

Aggregate::Aggregate(std::string text) : name(std::move(text)) {
  if (name.starts_with("sum(")) fold = Fold::kSum;
  if (name.starts_with("min(")) fold = Fold::kMin;
  if (name.starts_with("max(")) fold = Fold::kMax;
}

Grouping::Grouping(const Question& question, std::string_view stat) : statistics(stat) {
  const bool lists_aggregates = question.by || question.count_at;
  std::vector<std::string> columns;
  if (question.by) columns.push_back(RowExpression(*question.by, "`by`").text());
  for (std::string_view item :
       split_expressions(lists_aggregates && !stat.empty() ? stat : "count")) {
    item = trim(item);
    Aggregate aggregate{std::string(item)};
    const auto argument =
        aggregate.fold != Aggregate::Fold::kCount ? sole_argument(item) : std::nullopt;
    if (!argument && item != "count") {
      throw Refusal(fmt::format("with `by` or `count-at`, `stat` lists aggregates, and {} is none",
                                in_quotes(item)),
                    "write count, sum(E), min(E) or max(E)");
    }
    if (argument) {
      const std::string column = RowExpression(*argument, "`stat`").text();
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
      aggregate.field =
          1 + static_cast<std::size_t>(std::ranges::find(columns, column) - columns.begin());
      aggregate.name = fmt::format("{}({})", item.substr(0, item.find('(')), column);
    }
    if (std::ranges::count(aggregates, aggregate.name, &Aggregate::name) > 0)
      throw Refusal(fmt::format("`stat` names {} twice", aggregate.name), "give it once");
    aggregates.push_back(aggregate);
  }
  if (lists_aggregates) statistics = fmt::to_string(fmt::join(columns, ","));
}

[[gnu::noinline]] std::size_t Groups::find_or_add(i128 number) {
  constexpr u128 kSmallNumbers = 1 << 16;
  const bool is_small = static_cast<u128>(number) < kSmallNumbers;
  if (is_small && number >= small_places_.size())
    small_places_.resize(std::bit_ceil(static_cast<u64>(number) + 1));
  std::size_t& place = is_small ? small_places_[static_cast<u64>(number)] : places_[number];
  if (place != 0) return place;
  if (cells_.size() == Histogram::kMostValues * (aggregates_.size() + 1))
    throw Refusal(fmt::format("`by` has at most {} different values", Histogram::kMostValues));
  cells_.push_back(number);
  place = cells_.size();
  for (const Aggregate& aggregate : aggregates_) cells_.push_back(aggregate.start());
  return place;
}

inline std::size_t Groups::place_of(i128 number) {
  const bool is_listed = static_cast<u128>(number) < small_places_.size();
  const std::size_t place = is_listed ? small_places_[static_cast<u64>(number)] : 0;
  return place != 0 ? place : find_or_add(number);
}

// It finds the group of each row first, so that each aggregate then has a short loop.
void Groups::add_rows(const RowView& rows, const Tallying& tallying) {
  const std::span<const u64> keys = rows[0].low;
  const std::vector<u64>& marks = tallying.marks;
  std::vector<std::size_t> places(marks.empty() ? keys.size() : 0);
  for (std::size_t row = 0; row < places.size(); ++row) places[row] = place_of(rows[1][row]);
  for (auto mark = std::ranges::lower_bound(marks, keys[0]);
       mark != marks.end() && places.size() < keys.size(); ++mark) {
    const auto end = static_cast<std::size_t>(std::ranges::upper_bound(keys, *mark) - keys.begin());
    if (end > places.size()) places.resize(end, place_of(mark - marks.begin()));
  }
  for (std::size_t i = 0; i < aggregates_.size(); ++i) {
    const Aggregate aggregate = aggregates_[i];
    const ColumnView column = rows[aggregate.field];
    i128* const totals = cells_.data() + i;
    const bool counts = aggregate.fold == Aggregate::Fold::kCount;
    for (std::size_t row = 0; row < places.size(); ++row)
      aggregate.include(totals[places[row]], counts ? 1 : column[row]);
  }
}

void Groups::add_cells(std::span<const i128> cells) {
  const std::size_t width = aggregates_.size() + 1;
  NIMBIT_ASSERT(cells.size() % width == 0);
  for (; !cells.empty(); cells = cells.subspan(width)) {
    const std::size_t place = place_of(cells[0]);
    for (std::size_t i = 0; i + 1 < width; ++i)
      aggregates_[i].include(cells_[place + i], cells[i + 1]);
  }
}

void Groups::list(Archive& archive) {
  std::vector<i128> cells = cells_;
  const std::size_t width = aggregates_.size() + 1;
  if (archive.restoring()) cells.resize(archive.words_left() / 2 / width * width);
  for (i128& cell : cells) {
    auto bits = static_cast<u128>(cell);
    archive(bits);
    cell = static_cast<i128>(bits);
  }
  if (archive.restoring()) add_cells(cells);
}

std::vector<Column> Groups::columns() const {
  const std::size_t width = aggregates_.size() + 1;
  std::vector<std::size_t> order(cells_.size() / width);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t group) { return cells_[group * width]; });
  std::vector<Column> columns = wide_columns(width, order.size());
  for (std::size_t row = 0; row < order.size(); ++row) {
    for (std::size_t i = 0; i < width; ++i) columns[i].set(row, cells_[order[row] * width + i]);
  }
  return columns;
}

std::vector<Column> columns_of(const Histogram& counts) {
  const std::vector<Histogram::Entry> entries = counts.entries();
  std::vector<Column> columns = wide_columns(2, entries.size());
  for (std::size_t row = 0; row < entries.size(); ++row) {
    columns[0].set(row, entries[row].value);
    columns[1].set(row, entries[row].count);
  }
  return columns;
}

std::vector<Column> up_to_marks(std::span<const Column> groups, std::span<const u64> marks,
                                std::span<const Aggregate> aggregates) {
  const std::span<const u64> numbers = groups[0].low;
  std::size_t first = 0;
  if (!std::ranges::all_of(aggregates, &Aggregate::adds))
    first = numbers.empty() ? marks.size() : numbers[0];
  std::vector<Column> columns = wide_columns(groups.size(), marks.size() - first);
  std::vector<i128> totals(aggregates.size());
  std::ranges::transform(aggregates, totals.begin(), &Aggregate::start);
  for (std::size_t mark = first, next = 0; mark < marks.size(); ++mark) {
    const bool has_rows = next < numbers.size() && numbers[next] == mark;
    columns[0].set(mark - first, marks[mark]);
    for (std::size_t i = 0; i < totals.size(); ++i) {
      if (has_rows) aggregates[i].include(totals[i], groups[i + 1][next]);
      columns[i + 1].set(mark - first, totals[i]);
    }
    if (has_rows) ++next;
  }
  return columns;
}

void write_groups(std::span<const Column> groups, u64 marks, const Aggregate& last,
                  RowFormat format, Output& output, Report& report) {
  if (marks == 0 && format.offset)
    return write_by_value(groups[0], groups.back(), last, format, output, report);
  if (const u64 empty = minus_or_zero(marks, groups[0].low.size()); empty > 0) {
    if (format.offset) *format.offset += static_cast<i64>(empty);
    report.notes.push_back(
        fmt::format("of the marks, the first {} have no row up to them, and are left out", empty));
  }
  const auto piece_at = [&](u64 first, u64 count) { return view_of(groups, first, count); };
  report.rows = write_in_pieces(groups[0].low.size(), piece_at, format, output);
}

}  // namespace nimbit
