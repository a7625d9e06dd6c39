#include "host/rows/groups.hpp"

#include <array>

#include "host/base/errors.hpp"

namespace nimbit {
namespace {

// Writes `count` rows. piece_at(first, count) returns a part of them.
void write_in_pieces(u64 count, const auto& piece_at, const RowFormat& format, Output& output) {
  constexpr u64 kPieceRows = 1 << 15;
  output.write(format.header(count));
  for (u64 first = 0; first < count; first += kPieceRows) {
    Text text;
    format.add(piece_at(first, std::min(kPieceRows, count - first)), first, text);
    output.write(text.view());
  }
  output.write(format.ending());
}

std::vector<std::string> write_by_value(const Column& values, const Column& terms,
                                        const RowFormat& format, Output& output) {
  constexpr i128 kMostIndices = 1'000'000'000;
  const i128 offset = format.offset.value_or(0);
  const std::size_t groups = values.low.size();
  std::size_t next = 0;
  u64 left_out = 0;
  while (next < groups && values[next] < offset) left_out += terms.low[next++];
  const i128 last = next < groups ? values[groups - 1] : offset - 1;
  if (last >= offset + kMostIndices) {
    throw Refusal(fmt::format("`offset` gives a row to every value from {} to {}, and the limit is "
                              "10^9 rows",
                              offset, last),
                  "leave it out to list only the values that occur");
  }
  Column piece;
  const auto piece_at = [&](u64 first, u64 count) {
    piece.low.assign(count, 0);
    for (; next < groups && values[next] - offset < first + count; ++next)
      piece.set(static_cast<std::size_t>(values[next] - offset - first), terms[next]);
    return view_of({&piece, 1}, 0, count);
  };
  write_in_pieces(static_cast<u64>(last - offset + 1), piece_at, format, output);
  if (left_out == 0) return {};
  return {
      fmt::format("the values below `offset` are left out; their counts add up to {}", left_out)};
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

std::vector<Column> groups_of(const Tallying& tallying, const RowTotals& totals) {
  std::vector<Histogram::Entry> entries = totals.tally.entries();
  if (!tallying.marks.empty()) {
    auto next = entries.begin();
    std::vector<Histogram::Entry> counts;
    for (u64 count = 0; const u64 mark : tallying.marks) {
      if (next != entries.end() && next->value == i128{counts.size()}) count += next++->count;
      counts.push_back({.value = mark, .count = count});
    }
    entries = std::move(counts);
  }
  const std::vector<u64> zeros(entries.size());
  std::vector<Column> groups{{.low = zeros, .high = zeros}, {.low = zeros, .high = {}}};
  for (std::size_t row = 0; row < entries.size(); ++row) {
    groups[0].set(row, entries[row].value);
    groups[1].set(row, entries[row].count);
  }
  return groups;
}

std::vector<std::string> write_groups(std::span<const Column> groups, bool by_value,
                                      const RowFormat& format, Output& output) {
  if (by_value && format.offset) return write_by_value(groups[0], groups[1], format, output);
  const auto piece_at = [&](u64 first, u64 count) { return view_of(groups, first, count); };
  write_in_pieces(groups[0].low.size(), piece_at, format, output);
  return {};
}

}  // namespace nimbit
