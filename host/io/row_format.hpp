// The formats of rows of numbers. A *plain* row is its fields with one space between them. Shards
// hold plain rows, and each other format can be made from them.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "host/base/format.hpp"
#include "host/io/text.hpp"
#include "kernels/rows/columns.hpp"

namespace nimbit {

// Appends the *label* of the row with this key, such as the game "2,5,7". It may remember parts of
// the last label, so each thread calls a copy of its own.
using Labeller = std::function<void(u64 key, Text& text)>;

struct RowFormat {
  Format format = Format::kRows;
  std::string csv_header{};     // it also names the fields of npy
  std::optional<i64> offset{};  // a row becomes its index, counted from here, and its last field
  bool has_labels = false;      // a label stands in the place of the first field

  [[nodiscard]] bool is_plain() const {
    return !offset && (format == Format::kRows || format == Format::kBfile);
  }

  // Whether only the last field of each row is written.
  [[nodiscard]] bool lists_terms() const { return offset || format == Format::kData; }

  // Whether the text of a row depends on how many rows came before it.
  [[nodiscard]] bool numbers_rows() const { return lists_terms() || format == Format::kGp; }

  // What comes before the rows. Only npy's depends on their count, and its length does not.
  [[nodiscard]] std::string header(u64 rows) const;
  [[nodiscard]] std::string_view ending() const;

  // Appends the rows to `text`. `before` is the number of rows that came earlier. A value that npy
  // cannot hold is a Refusal.
  void add(const RowView& rows, u64 before, Text& text, Labeller label = {}) const;

  // Appends a row that exists only as text: one of a shard, or one with a term past 128 bits.
  void add(std::string_view plain_row, u64 before, Text& text) const;

  bool operator==(const RowFormat&) const = default;
};

// A Refusal if the format has an offset, but no indices.
void check_offset(const RowFormat& format);

// A name is quoted if it has a comma, and gets parentheses if a spreadsheet would take it for a
// formula.
std::string csv_header_of(std::span<const std::string> names);
std::vector<std::string> names_in(std::string_view csv_header);

}  // namespace nimbit
