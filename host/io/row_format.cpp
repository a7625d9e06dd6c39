#include "host/io/row_format.hpp"

#include <fmt/ranges.h>

#include "host/base/errors.hpp"
#include "host/base/expression.hpp"
#include "host/base/numbers.hpp"
#include "host/io/counting_text.hpp"
#include "host/io/npy.hpp"

namespace nimbit {
namespace {

struct NpyField {
  std::string name;
  bool is_signed;
};

// A statistic other than sign is never negative. An expression may be.
std::vector<NpyField> npy_fields(std::string_view csv_header) {
  const std::string unquoted = replace_all(std::string(csv_header), "\"", "");
  std::vector<NpyField> fields;
  for (const std::string_view name : split_expressions(unquoted)) {
    const bool is_expression =
        name.find_first_of("+-*/%^=<>!&|(") < name.size() || is_digit(name.at(0));
    const bool is_repeat = std::ranges::count(fields, name, &NpyField::name) > 0;
    fields.push_back(
        {std::string(name) + (is_repeat ? "_2" : ""), is_expression || name == "sign"});
  }
  return fields;
}

char* put_npy(char* out, const NpyField& field, i128 value, const auto& key) {
  const auto word = static_cast<u64>(value);
  if (value != (field.is_signed ? i128{static_cast<i64>(word)} : i128{word})) {
    throw Refusal(fmt::format("{} is {} in the row of {}, which npy's 64 bits cannot hold",
                              field.name, value, key),
                  "use rows or csv");
  }
  return put_words(out, {&word, 1});
}

void add_npy(std::span<const NpyField> fields, const Rows& rows, Text& text) {
  char* out = text.room(rows.keys.size() * fields.size() * sizeof(u64));
  for (std::size_t row = 0; row < rows.keys.size(); ++row) {
    const u64 key = rows.keys[row];
    out = put_words(out, {&key, 1});
    for (std::size_t i = 1; i < fields.size(); ++i)
      out = put_npy(out, fields[i], rows.columns[i - 1][row], key);
  }
  text.commit(out);
}

// The fast path of a b-file. A list of numbers has its values close together too.
void add_pairs(const auto& index_of, std::span<const u64> values, char separator, Text& text) {
  char* out = text.room(values.size() * 2 * kNumberWidth);
  CountingText put_index;
  CountingText put_close;
  const bool are_close =
      values.back() - values.front() < 1000 * values.size() && std::ranges::is_sorted(values);
  for (std::size_t row = 0; row < values.size(); ++row) {
    out = put_index(out, index_of(row), separator);
    out = are_close ? put_close(out, values[row], '\n') : put(out, values[row], '\n');
  }
  text.commit(out);
}

void add_plain(const Rows& rows, char separator, Text& text) {
  if (rows.columns.size() == 1 && rows.columns[0].high.empty())
    return add_pairs([&](std::size_t row) { return rows.keys[row]; }, rows.columns[0].low,
                     separator, text);
  char* out = text.room(rows.keys.size() * (kNumberWidth + rows.columns.size() * kWideNumberWidth));
  CountingText put_key;
  for (std::size_t row = 0; row < rows.keys.size(); ++row) {
    out = put_key(out, rows.keys[row], separator);
    for (const Column& column : rows.columns) out = put(out, column[row], separator);
    out[-1] = '\n';
  }
  text.commit(out);
}

// In gp, a list of moves is a vector, and any other label a string.
std::string written_label(std::string_view label, Format format) {
  if (format == Format::kGp && label.find_first_not_of("0123456789,()") == std::string_view::npos)
    return replace_all(replace_all(fmt::format("[{}]", label), "(", "["), ")", "]");
  const char* quote = format == Format::kCsv || format == Format::kGp ? "\"" : "";
  return fmt::format("{0}{1}{0}", quote, label);
}

}  // namespace

std::string csv_header_of(std::span<const std::string> names) {
  std::vector<std::string> cells(names.begin(), names.end());
  for (std::string& cell : cells) {
    if (cell.starts_with('-')) cell = fmt::format("({})", cell);
    if (cell.find(',') != std::string::npos) cell = fmt::format("\"{}\"", cell);
  }
  return fmt::format("{}\n", fmt::join(cells, ","));
}

std::string RowFormat::header(u64 rows) const {
  if (format == Format::kCsv) return csv_header;
  // The braces let gp read on over line ends. Mat makes a matrix of a single row too.
  if (format == Format::kGp) return "{Mat([\n";
  if (format != Format::kNpy) return "";
  std::vector<std::string> types;
  for (const NpyField& field : npy_fields(csv_header))
    types.push_back(fmt::format("('{}', '<{}8')", field.name, field.is_signed ? 'i' : 'u'));
  return npy_records_header(fmt::format("[{}]", fmt::join(types, ", ")), rows);
}

std::string_view RowFormat::ending() const {
  if (format == Format::kGp) return "\n])}\n";
  return format == Format::kData ? "\n" : "";
}

void RowFormat::add(std::string_view plain_row, u64 before, Text& text) const {
  const std::string_view last = plain_row.substr(plain_row.rfind(' ') + 1);
  if (format == Format::kNpy) {
    const std::vector<std::string_view> numbers = split(plain_row, " ");
    const std::vector<NpyField> fields = npy_fields(csv_header);
    char* out = text.room(fields.size() * sizeof(u64));
    for (std::size_t i = 0; i < fields.size(); ++i)
      out = put_npy(out, fields[i], to_wide(mpz_class(std::string(numbers.at(i)))), numbers[0]);
    return text.commit(out);
  }
  char* out = text.room(plain_row.size() + kWideNumberWidth + 4);
  const auto copy = [&](std::string_view piece) { out = std::ranges::copy(piece, out).out; };
  if (format == Format::kData) {
    copy(before > 0 ? ", " : "");
    copy(last);
    return text.commit(out);
  }
  const char separator = format == Format::kCsv || format == Format::kGp ? ',' : ' ';
  if (format == Format::kGp && before > 0) copy(";\n");
  if (offset) {
    out = put(out, i128{*offset} + before, separator);
    copy(last);
  } else {
    const std::size_t space = std::min(plain_row.find(' '), plain_row.size());
    const std::string_view key = plain_row.substr(0, space);
    copy(quotes_first ? written_label(key, format) : key);
    out = std::ranges::replace_copy(plain_row.substr(space), out, ' ', separator).out;
  }
  if (format != Format::kGp) copy("\n");
  text.commit(out);
}

void RowFormat::add(const Rows& rows, u64 before, Text& text) const {
  if (rows.keys.empty()) return;
  if (format == Format::kNpy) return add_npy(npy_fields(csv_header), rows, text);
  if (quotes_first) {
    for (std::size_t row = 0; row < rows.keys.size(); ++row) {
      std::string plain = rows.labels[row];
      for (const Column& column : rows.columns)
        fmt::format_to(std::back_inserter(plain), " {}", column[row]);
      add(plain, before + row, text);
    }
    return;
  }
  if (is_plain() || format == Format::kCsv) return add_plain(rows, is_plain() ? ' ' : ',', text);
  if (format == Format::kBfile && offset >= 0 &&
      (rows.columns.empty() || rows.columns.back().high.empty())) {
    return add_pairs([first = static_cast<u64>(offset.value_or(0)) +
                              before](std::size_t row) { return first + row; },
                     rows.columns.empty() ? rows.keys : rows.columns.back().low, ' ', text);
  }
  Text plain;
  add_plain(rows, ' ', plain);
  for (std::string_view rest = plain.view(); !rest.empty(); rest.remove_prefix(rest.find('\n') + 1))
    add(rest.substr(0, rest.find('\n')), before++, text);
}

}  // namespace nimbit
