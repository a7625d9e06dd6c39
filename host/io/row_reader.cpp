#include "host/io/row_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/base/long_numbers.hpp"
#include "host/base/parser.hpp"
#include "host/io/fields.hpp"

namespace nimbit {
namespace {

constexpr std::string_view kSeparators = ";,\t ";
constexpr std::size_t kMostANumbers = 8;

// Any byte past ASCII is taken for part of a letter.
bool begins_with_letter(std::string_view text) {
  return !text.empty() && (is_letter(text[0]) || static_cast<u8>(text[0]) >= 0x80);
}

// A title has two words or more before any comma or semicolon.
bool is_title(const RowReader::Heading& heading) {
  const std::string_view text = without_pair(split(heading.text, ",;")[0], "\"\"");
  return std::ranges::count_if(split(text, " "), begins_with_letter) > 1;
}

// Whether the name is a number with letters typed for the digits that they resemble, such as "l7".
bool is_mistyped_number(const std::string& name, bool stands_alone) {
  return name.find_first_not_of("0123456789lIoO") == std::string::npos &&
         (stands_alone || has_digit(name));
}

// No name is a number, or a word for a missing one. A name that stands alone is no formula either.
bool is_header(const RowReader::Heading& heading) {
  return std::ranges::all_of(heading.names, [&](const std::string& name) {
    return std::ranges::any_of(name,
                               [](char symbol) {
                                 return begins_with_letter({&symbol, 1});
                               }) &&
           !plain_number<double>(name) && !is_mistyped_number(name, heading.names.size() == 1) &&
           !is_among(lower_case(name), "n/a na none null") &&
           (heading.names.size() > 1 || name.find_first_of("=+*/^") == std::string::npos);
  });
}

// Whether two names of columns stand in the wrong order: "y,x", "heap2,heap1" or "a(n),n".
bool are_swapped(const std::string& first, const std::string& second) {
  const std::string a = lower_case(first);
  const std::string b = lower_case(second);
  const auto [x, y] = std::ranges::mismatch(a, b);
  if (a.size() != b.size() || x == a.end()) return a == "a(n)" && b == "n";
  return *x > *y && std::equal(x + 1, a.end(), y + 1) &&
         ((is_digit(*x) && is_digit(*y)) || (*y >= 'x' && *x <= 'z'));
}

}  // namespace

void RowReader::refuse(std::string_view problem) const {
  throw Refusal(fmt::format("{}: {}", lines_.place(), problem));
}

std::vector<std::string> RowReader::notes() const {
  std::vector<std::string> notes;
  notes.reserve(headings_.size());
  for (const Heading& heading : headings_)
    notes.push_back(
        fmt::format("{}: took {} for a heading", heading.place, in_quotes(heading.text)));
  return notes;
}

mpz_class RowReader::long_number(std::string_view field, std::size_t most_bits) const {
  if (field.empty())
    refuse(
        "an entry is empty; if its column numbers the rows or holds notes, save it without that");
  try {
    return parse_value(field.substr(field.starts_with('+') ? 1 : 0), "the entry",
                       {.source = Grammar::Source::kFile, .most_bits = most_bits});
  } catch (const Refusal& refusal) {
    refuse(refusal.what());
  }
}

i128 RowReader::number(std::string_view field, i128 least, i128 most) const {
  const auto plain = plain_number<u64>(field);
  if (plain && !has_leading_zero(field) && *plain >= least && *plain <= most) return *plain;
  const mpz_class value = long_number(field, kMostNumberBits);
  if (value.fits_slong_p() && value.get_si() >= least && value.get_si() <= most)
    return value.get_si();
  return to_wide(within({to_long(least), to_long(most)}, value, lines_.place() + ":", field));
}

// The fast path for a line of digits and single spaces. Returns false for any other line.
bool RowReader::split_plain_line() {
  fields_.clear();
  std::size_t start = 0;
  for (std::size_t i = 0; i <= line_.size(); ++i) {
    if (i < line_.size() && line_[i] >= '0' && line_[i] <= '9') continue;
    if (i == start || (i < line_.size() && line_[i] != ' ')) return false;
    fields_.emplace_back(line_.data() + start, i - start);
    start = i + 1;
  }
  content_ = line_;
  cells_ = fields_.size();
  bracketed_ = false;
  return true;
}

void RowReader::split_line() {
  content_ = without_comment(line_);
  // bc and Mathematica end all but the last line of a long number with a backslash.
  if (content_.ends_with('\\') && has_digit(content_.substr(0, 2))) {
    for (joined_ = content_; joined_.ends_with('\\'); joined_ += without_comment(line_)) {
      joined_.pop_back();
      const auto more = lines_.next();
      if (!more) refuse("the file ends in the middle of a number; save it again");
      line_ = *more;
    }
    content_ = joined_;
  }
  const auto cut = [&](std::string_view text) {
    split_fields(text, kSeparators, fields_);
    cells_ = fields_.size();
    while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  };
  cut(content_);
  // A vector may be in quotes, and have a comma after it.
  const bool is_one = fields_.size() == 1;
  const std::string_view vector =
      is_one ? fields_[0] : content_.substr(0, content_.find_last_not_of(kSeparators) + 1);
  const std::string_view inside = without_pair(vector, is_one ? "()[]{}" : "[]{}");
  bracketed_ = inside.size() != vector.size();
  if (bracketed_) cut(inside);
}

bool RowReader::take_heading() {
  if (headings_.size() == 2 || !begins_with_letter(fields_[0]) || (is_row_ && is_row_(content_)))
    return false;
  headings_.push_back({lines_.place(), std::string(content_), {fields_.begin(), fields_.end()}});
  return true;
}

// Runs at the first row, since that shows whether the last heading can be the header.
void RowReader::check_headings() {
  if (headings_.empty()) return;
  const Heading& last = headings_.back();
  const std::vector<std::string>& names = last.names;
  // Over a single column, a single word is the header, and so nothing else may follow it.
  const bool follows_header =
      headings_.size() == 2 && fields_.size() == 1 && !is_title(headings_[0]);
  if (follows_header || !is_header(last)) {
    if (headings_.size() == 1 && is_title(last)) return;
    throw Refusal(
        fmt::format("{}: {} is neither numbers nor a header", last.place, in_quotes(last.text)),
        "put # before text such as this, if it is no data");
  }
  const auto is_short = [](const std::string& name) { return name.size() <= 2; };
  std::vector<std::string_view> cells;
  if (names.size() > 1 && (split_fields(last.text, kSeparators, cells) != ' ' ||
                           std::ranges::all_of(names, is_short))) {
    columns_ = names.size();
  }
  names_columns_ = columns_ != 0 || (names.size() > 1 && names.size() == fields_.size());
  if (names_columns_ && std::ranges::adjacent_find(names, are_swapped) != names.end()) {
    throw Refusal(
        fmt::format("{}: the columns {} are in the wrong order", last.place, in_quotes(last.text)),
        "swap them, or remove the header");
  }
}

bool RowReader::next() {
  while (const auto line = lines_.next()) {
    line_ = *line;
    if (!split_plain_line()) {
      split_line();
      if (line_.find('#') == std::string_view::npos) {
        if (fields_.empty()) ++skipped_.blank_lines;
      } else if (count_ > 0 || !fields_.empty()) {
        skipped_.late_comments = true;
      }
    }
    if (count_ == 0) {
      for (const std::string& found : find_a_numbers(line_)) {
        if (a_numbers_.size() < kMostANumbers && std::ranges::count(a_numbers_, found) == 0)
          a_numbers_.push_back(found);
      }
    }
    if (fields_.empty() || (count_ == 0 && take_heading())) continue;
    if (count_++ == 0) check_headings();
    if (columns_ == 0) return true;
    if (fields_.size() > columns_ || cells_ < columns_) {
      refuse(fmt::format("{} does not have the {} columns of the header {}", in_quotes(content_),
                         columns_, in_quotes(headings_.back().text)));
    }
    fields_.resize(columns_);
    return true;
  }
  fields_.clear();
  return false;
}

}  // namespace nimbit
