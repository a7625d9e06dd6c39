// The formats of rows of numbers. A *plain* row is its fields with one space between them: its key,
// and then its values. Shards hold plain rows, and each other format can be made from them.
#pragma once

#include <optional>
#include <string>

#include "host/base/format.hpp"
#include "host/io/text.hpp"
#include "kernels/rows/columns.hpp"

namespace nimbit {

struct RowFormat {
  Format format = Format::kRows;
  std::string csv_header{};     // it also names the fields of npy
  std::optional<i64> offset{};  // a row becomes its index, counted from here, and its last field
  bool quotes_first = false;    // the key is a label, such as a move set, which CSV quotes

  [[nodiscard]] bool is_plain() const {
    return !offset && (format == Format::kRows || format == Format::kBfile);
  }

  // What comes before the rows. Only that of npy depends on their count, and its length does not.
  [[nodiscard]] std::string header(u64 rows) const;
  [[nodiscard]] std::string_view ending() const;

  // Both append to `text`. `before` is the number of rows that came earlier. A value that npy
  // cannot hold is a Refusal.
  void add(std::string_view plain_row, u64 before, Text& text) const;
  void add(const Rows& rows, u64 before, Text& text) const;

  bool operator==(const RowFormat&) const = default;
};

// A name is quoted if it has a comma, and gets parentheses if a spreadsheet would take it for a
// formula.
std::string csv_header_of(std::span<const std::string> names);

}  // namespace nimbit
