#include "host/io/bfile_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "host/base/expression.hpp"
#include "host/base/numbers.hpp"
#include "host/io/fields.hpp"

namespace nimbit {
namespace {

// Whether the line is the two fields with one space between them, and then perhaps a comment.
bool has_one_space(std::string_view line, std::string_view index, std::string_view term) {
  const std::size_t length = index.size() + 1 + term.size();
  return index.data() == line.data() && line.size() >= length && line[index.size()] == ' ' &&
         (line.size() == length || line.substr(length).starts_with(" #"));
}

}  // namespace

bool is_strict_integer(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  return !digits.empty() && (digits[0] != '0' || text.size() == 1) &&
         std::ranges::all_of(digits, is_digit);
}

std::string_view IntegerReader::read(const RowReader& rows, std::string_view field,
                                     std::string_view what) {
  if (is_strict_integer(field)) return field;
  if (is_integer(field)) {
    padding_ = true;
    const std::size_t first = field.find_first_not_of("+-0");
    if (first == std::string_view::npos) return "0";
    rewritten_.assign(field.starts_with('-') ? 1 : 0, '-');
    return rewritten_.append(field.substr(first));
  }
  std::optional<std::string> digits;
  try {
    if (floats_ || rows.count() == 1 || field.find('.') > field.size())
      digits = digits_of_float(field);
  } catch (const BadExpression& error) {
    rows.refuse(fmt::format("{} {}", in_quotes(field), error.what()));
  }
  if (!digits) {
    throw BrokenBfile(
        fmt::format("{}: {} {} is not an integer", rows.lines().place(), what, in_quotes(field)));
  }
  floats_ = true;
  return rewritten_ = *std::move(digits);
}

void BfileReader::fail(std::string_view problem) const {
  throw BrokenBfile(fmt::format("{}: {}", rows_.lines().place(), problem));
}

std::optional<Term> BfileReader::next() {
  if (!rows_.next()) {
    if (rows_.count() == 0) throw BrokenBfile(rows_.lines().name() + " has no terms");
    return std::nullopt;
  }
  const auto fields = rows_.fields();
  if (fields.size() != 2) fail(in_quotes(rows_.content()) + " is not an index and a term");
  other_separators_ = other_separators_ || !has_one_space(rows_.line(), fields[0], fields[1]);
  const std::string_view digits = integers_.read(rows_, fields[0], "the index");
  i64 index = 0;
  if (std::from_chars(digits.begin(), digits.end(), index).ec != std::errc())
    fail(fmt::format("the index {} does not fit 64 bits", in_quotes(fields[0])));
  const std::string_view value = integers_.read(rows_, fields[1], "the term");
  if (rows_.count() > 1 && index == last_index_)
    fail(fmt::format("the index {} is repeated", index));
  if (rows_.count() > 1 && (index < last_index_ || index - 1 != last_index_))
    fail(fmt::format("the index {} follows {}; indices have to rise by 1", index, last_index_));
  last_index_ = index;
  return Term{index, value, rows_.lines().number()};
}

std::vector<std::string_view> BfileReader::liberties() const {
  const LineReader::Deviations& deviations = rows_.lines().deviations();
  std::vector<std::string_view> all;
  for (const auto& [taken, name] :
       {std::pair{deviations.utf16, "UTF-16"},
        {deviations.byte_order_mark, "a byte-order mark"},
        {deviations.carriage_returns, "CR or CRLF line ends"},
        {deviations.typographic, "typographic spaces, digits or minus signs"},
        {deviations.other_than_ascii, "characters that are not ASCII"},
        {!rows_.headings().empty(), "a title or header row"},
        {rows_.skipped().blank_lines > 0, "blank lines"},
        {rows_.skipped().late_comments, "comments among the terms"},
        {other_separators_, "padding or other separators than one space"},
        {integers_.saw_padding(), "plus signs or leading zeros"},
        {integers_.saw_floats(), "floats"},
        {deviations.end_of_file_mark, "a Ctrl-Z"},
        {deviations.no_final_newline, "no final newline"}}) {
    if (taken) all.emplace_back(name);
  }
  return all;
}

std::optional<Term> ListReader::next() {
  while (true) {
    if (column_ >= rows_.fields().size()) {
      if (!rows_.next()) return std::nullopt;
      column_ = 0;
      if (rows_.count() == 1)
        one_a_line_ = rows_.content().find_first_of("[{(") != 0 && rows_.fields().size() == 1;
      if (one_a_line_ && rows_.fields().size() > 1) {
        throw BrokenBfile(fmt::format("{}: {} is not one term, as the lines before it are",
                                      rows_.lines().place(), in_quotes(rows_.content())));
      }
    }
    // In a list of several lines, the brackets and a full stop cling to the first and last terms.
    std::string_view field = rows_.fields()[column_++];
    if (count_ == 0) field.remove_prefix(std::min(field.find_first_not_of("[{("), field.size()));
    if (column_ == rows_.fields().size()) {
      field = trim(field.substr(0, field.find_last_not_of("]}).") + 1));
      if (field.empty()) continue;
    }
    return Term{count_++, integers_.read(rows_, field, "the term"), rows_.lines().number()};
  }
}

}  // namespace nimbit
