#include "host/io/counts_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/errors.hpp"

namespace nimbit {

std::vector<std::string> write_tally_rows(std::span<const Count> counts, bool is_histogram,
                                          const RowFormat& format, Output& output) {
  constexpr std::size_t kPieceBytes = 1 << 20;
  constexpr i128 kMostIndices = 1'000'000'000;
  const bool by_value = is_histogram && format.offset;
  const i128 first_index = format.offset.value_or(0);
  u64 left_out = 0;
  for (; by_value && !counts.empty() && counts.front().value < first_index;
       counts = counts.subspan(1))
    left_out += counts.front().count;
  if (by_value && !counts.empty() && counts.back().value >= first_index + kMostIndices) {
    throw Refusal(fmt::format("`offset` gives a row to every value from {} to {}, and the limit is "
                              "10^9 rows",
                              first_index, counts.back().value),
                  "leave it out to list only the values that occur");
  }
  output.write(format.header(counts.size()));
  Text text;
  u64 rows = 0;
  const auto add_row = [&](i128 value, u64 count) {
    format.add(fmt::format("{} {}", value, count), rows++, text);
    if (text.view().size() >= kPieceBytes) output.write(std::exchange(text, {}).view());
  };
  for (const auto& [value, count] : counts) {
    while (by_value && first_index + rows < value) add_row(first_index + rows, 0);
    add_row(value, count);
  }
  output.write(text.view());
  output.write(format.ending());
  if (left_out == 0) return {};
  return {
      fmt::format("the values below `offset` are left out; their counts add up to {}", left_out)};
}

}  // namespace nimbit
