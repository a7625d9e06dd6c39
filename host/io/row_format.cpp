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
  std::vector<NpyField> fields;
  for (const std::string& name : names_in(csv_header)) {
    const bool is_expression =
        name.find_first_of("+-*/%^=<>!&|(") < name.size() || is_digit(name.at(0));
    const bool is_repeat = std::ranges::count(fields, name, &NpyField::name) > 0;
    fields.push_back({name + (is_repeat ? "_2" : ""), is_expression || name == "sign"});
  }
  return fields;
}

void add_npy(std::span<const NpyField> fields, const RowView& rows, Text& text) {
  if (fields.size() != rows.size()) throw Refusal("a row does not have the fields of its header");
  const std::size_t count = rows[0].low.size();
  const std::size_t row_bytes = fields.size() * sizeof(u64);
  char* const out = text.room(count * row_bytes);
  std::size_t fitting = count;  // the rows before the first value that does not fit
  std::size_t misfit = 0;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    const ColumnView column = rows[field];
    const u64 sign_bit = fields[field].is_signed ? 1 : 0;
    for (std::size_t row = 0; row < fitting; ++row) {
      std::memcpy(out + row * row_bytes + field * sizeof(u64), &column.low[row], sizeof(u64));
      if (column.fits_word(row, sign_bit)) continue;
      fitting = row;
      misfit = field;
    }
  }
  if (fitting == count) return text.commit(out + count * row_bytes);
  throw Refusal(fmt::format("{} is {} in the row of {}, which npy's 64 bits cannot hold",
                            fields[misfit].name, rows[misfit][fitting], rows[0][fitting]),
                "use rows or csv");
}

char separator_of(Format format) {
  return format == Format::kCsv || format == Format::kGp ? ',' : ' ';
}

// The fast path for lines of two words, such as those of a b-file. In a list of numbers, the values
// lie as close together as the indices do.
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

// Writes what precedes the fields of a row: a break after the row before it, and its index.
char* begin_row(char* out, const RowFormat& format, u64 before) {
  if (format.format == Format::kData) return before > 0 ? std::copy_n(", ", 2, out) : out;
  if (before > 0 && format.format == Format::kGp) out = std::copy_n(";\n", 2, out);
  return format.offset ? put(out, i128{*format.offset} + before, separator_of(format.format)) : out;
}

// `end` is just past the separator that follows the row's last field.
char* end_row(char* end, Format format) {
  end[-1] = '\n';
  return format == Format::kGp || format == Format::kData ? end - 1 : end;
}

// Appends the label that append(text) writes, and a separator. CSV quotes it. In gp, a list of
// moves is a vector, and any other label a string.
void add_label(Format format, const auto& append, Text& text) {
  if (format == Format::kGp) {
    Text label;
    append(label);
    const bool is_list = label.view().find_first_not_of("0123456789,()-") == std::string_view::npos;
    const std::string vector = fmt::format("[{}],", label.view());
    return text.append(is_list ? replace_all(replace_all(vector, "(", "["), ")", "]")
                               : fmt::format("\"{}\",", label.view()));
  }
  if (format == Format::kCsv) text.append("\"");
  append(text);
  if (format == Format::kCsv) return text.append("\",");
  text.append(" ");
}

}  // namespace

void check_offset(const RowFormat& format) {
  if (!format.offset || format.format == Format::kBfile || format.format == Format::kGp) return;
  throw Refusal(
      fmt::format("`offset` numbers terms, and {} has no indices", name_of(format.format)),
      "use bfile or gp");
}

std::string csv_header_of(std::span<const std::string> names) {
  std::vector<std::string> cells(names.begin(), names.end());
  for (std::string& cell : cells) {
    if (cell.starts_with('-')) cell = fmt::format("({})", cell);
    if (cell.find(',') != std::string::npos) cell = fmt::format("\"{}\"", cell);
  }
  return fmt::format("{}\n", fmt::join(cells, ","));
}

std::vector<std::string> names_in(std::string_view csv_header) {
  const std::string unquoted = replace_all(std::string(csv_header), "\"", "");
  const std::vector<std::string_view> names = split_expressions(unquoted);
  return {names.begin(), names.end()};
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

void RowFormat::add(const RowView& rows, u64 before, Text& text, Labeller label) const {
  const std::span<const u64> keys = rows.at(0).low;
  if (keys.empty()) return;
  if (format == Format::kNpy) return add_npy(npy_fields(csv_header), rows, text);
  const char separator = separator_of(format);
  const ColumnView last = rows.back();
  const bool has_plain_key = !numbers_rows() && !has_labels && rows[0].high.empty();
  if (has_plain_key && rows.size() == 2 && last.high.empty())
    return add_pairs([&](std::size_t row) { return keys[row]; }, last.low, separator, text);
  if (offset >= 0 && format != Format::kGp && format != Format::kData && last.high.empty()) {
    const u64 first = static_cast<u64>(offset.value_or(0)) + before;
    return add_pairs([&](std::size_t row) { return first + row; }, last.low, separator, text);
  }
  const bool writes_label = has_labels && !lists_terms();
  NIMBIT_ASSERT(label || !writes_label);
  const std::size_t skipped = has_plain_key || writes_label ? 1 : 0;
  const auto numbers = std::span(rows).subspan(lists_terms() ? rows.size() - 1 : skipped);
  const bool is_numbered = numbers_rows();
  const Format kind = format;
  const std::size_t row_bytes = (rows.size() + 1) * kWideNumberWidth + 2;
  CountingText put_key;
  char* out = text.room(writes_label ? row_bytes : keys.size() * row_bytes);
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (is_numbered) out = begin_row(out, *this, before + row);
    if (writes_label) {
      text.commit(out);
      add_label(
          kind, [&](Text& into) { label(keys[row], into); }, text);
      out = text.room(row_bytes);
    }
    if (has_plain_key) out = put_key(out, keys[row], separator);
    for (const ColumnView& column : numbers)
      out = column.high.empty() ? put(out, column.low[row], separator)
                                : put(out, column[row], separator);
    out = end_row(out, kind);
  }
  text.commit(out);
}

void RowFormat::add(std::string_view plain_row, u64 before, Text& text) const {
  if (format == Format::kNpy) {
    std::vector<Column> row;
    for (const std::string_view number : split(plain_row, " "))
      row.emplace_back(Column{.low = {0}, .high = {0}})
          .set(0, to_wide(mpz_class(std::string(number), 10)));
    return add(view_of(row, 0, 1), before, text);
  }
  text.commit(begin_row(text.room(kWideNumberWidth + 2), *this, before));
  if (lists_terms()) {
    plain_row.remove_prefix(plain_row.rfind(' ') + 1);
  } else if (has_labels) {
    const std::string_view label = plain_row.substr(0, plain_row.find(' '));
    add_label(
        format, [&](Text& into) { into.append(label); }, text);
    plain_row.remove_prefix(std::min(label.size() + 1, plain_row.size()));
  }
  char* out = text.room(plain_row.size() + 1);
  out = std::ranges::replace_copy(plain_row, out, ' ', separator_of(format)).out;
  text.commit(end_row(out + 1, format));
}

}  // namespace nimbit
