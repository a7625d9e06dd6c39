// Rows of numbers, stored a column at a time, and the totals of a column.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/base/window.hpp"

namespace nimbit {

struct Column {
  std::vector<u64> low;
  std::vector<u64> high;  // in two's complement; may be empty if all values lie in 0..2^64-1

  [[nodiscard]] i128 operator[](std::size_t row) const {
    return static_cast<i128>(join_words(high.empty() ? 0 : high[row], low[row]));
  }

  void set(std::size_t row, i128 value) {
    low[row] = low_word(static_cast<u128>(value));
    if (!high.empty()) high[row] = high_word(static_cast<u128>(value));
  }
};

struct Rows {
  std::vector<u64> keys;  // ascending
  std::vector<Column> columns;

  // The first row in `part`, and the one after its last.
  [[nodiscard]] std::pair<std::size_t, std::size_t> within(Window part) const {
    return {std::lower_bound(keys.begin(), keys.end(), part.first) - keys.begin(),
            std::upper_bound(keys.begin(), keys.end(), part.last()) - keys.begin()};
  }

  // `flags` has a 1 for each row that stays, and a 0 for the others.
  void keep_flagged(std::span<const u8> flags) {
    const auto close_up = [flags](std::span<u64> numbers) {
      std::size_t kept = 0;
      for (std::size_t row = 0; row < numbers.size(); kept += flags[row++])
        numbers[kept] = numbers[row];
      return kept;
    };
    for (Column& column : columns) {
      close_up(column.low);
      close_up(column.high);
    }
    keep_first(close_up(keys));
  }

  void keep_first(u64 count) {
    keys.resize(std::min<u64>(keys.size(), count));
    for (Column& column : columns) {
      column.low.resize(keys.size());
      if (!column.high.empty()) column.high.resize(keys.size());
    }
  }
};

// A column whose values are kept elsewhere.
struct ColumnView {
  std::span<const u64> low;
  std::span<const u64> high{};  // as in Column

  [[nodiscard]] i128 operator[](std::size_t row) const {
    return static_cast<i128>(join_words(high.empty() ? 0 : high[row], low[row]));
  }

  // Whether the value fits 64 bits: with a sign if `sign_bit` is 1, and without if it is 0.
  [[nodiscard]] bool fits_word(std::size_t row, u64 sign_bit) const {
    return (high.empty() ? 0 : high[row]) + (low[row] >> 63 & sign_bit) == 0;
  }
};

// All fields of some rows, as they are written. The columns have equal lengths.
using RowView = std::vector<ColumnView>;

// The view of `count` rows, from the row `first` on.
inline RowView view_of(std::span<const Column> columns, std::size_t first, std::size_t count) {
  RowView view;
  for (const Column& column : columns) {
    view.push_back({.low = std::span(column.low).subspan(first, count)});
    if (!column.high.empty()) view.back().high = std::span(column.high).subspan(first, count);
  }
  return view;
}

// The keys are the first field.
inline RowView view_of(const Rows& rows) {
  RowView view = view_of(rows.columns, 0, rows.keys.size());
  view.insert(view.begin(), {.low = rows.keys});
  return view;
}

// Sum and first maximum of one column, in two's complement. The sum has 192 bits, and cannot
// overflow.
struct StatTotal {
  u64 sum_low = 0;
  u64 sum_middle = 0;
  u64 sum_high = 0;
  u64 max_low = 0;
  u64 max_high = u64{1} << 63;
  u64 argmax = kMaxU64;

  NIMBIT_HD static StatTotal of(u64 key, i128 value) {
    const u64 low = low_word(static_cast<u128>(value));
    const u64 high = high_word(static_cast<u128>(value));
    return {low, high, value < 0 ? kMaxU64 : 0, low, high, key};
  }

  [[nodiscard]] NIMBIT_HD i128 max() const {
    return static_cast<i128>(join_words(max_high, max_low));
  }

  bool operator==(const StatTotal&) const = default;

  // Associative and commutative, as a parallel reduction needs: ties go to the smaller key.
  NIMBIT_HD friend StatTotal operator+(StatTotal a, StatTotal b) {
    const u128 addend = join_words(b.sum_middle, b.sum_low);
    const u128 sum = join_words(a.sum_middle, a.sum_low) + addend;
    const bool first = a.max() > b.max() || (a.max() == b.max() && a.argmax < b.argmax);
    return {low_word(sum),
            high_word(sum),
            a.sum_high + b.sum_high + (sum < addend ? 1 : 0),
            first ? a.max_low : b.max_low,
            first ? a.max_high : b.max_high,
            first ? a.argmax : b.argmax};
  }
};

}  // namespace nimbit
