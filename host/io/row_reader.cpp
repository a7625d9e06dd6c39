#include "host/io/row_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/io/fields.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kMostHeadings = 20;

// Past this many headings, a line with a digit is more likely damaged data than another title.
constexpr std::size_t kMostHeadingsWithDigits = 2;

constexpr std::size_t kMostANumbers = 8;

}  // namespace

void RowReader::refuse_date(std::string_view field) const {
  if (field.find('/') != std::string_view::npos &&
      field.find_first_not_of("0123456789/ ") == std::string_view::npos)
    refuse(in_quotes(field) + " looks like a date or a fraction; write a whole number");
}

void RowReader::refuse(std::string_view problem) const {
  throw Refusal(fmt::format("{}: {}", lines_.place(), problem));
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
  std::string_view vector = content_;
  if (vector.ends_with("),") || vector.ends_with("],") || vector.ends_with("},"))
    vector.remove_suffix(1);
  split_fields(vector, fields_);
  // A spreadsheet puts a whole vector in one quoted field.
  if (fields_.size() == 1) vector = fields_[0];
  bracketed_ = without_brackets(vector) != vector;
  if (bracketed_) split_fields(without_brackets(vector), fields_);
}

bool RowReader::take_heading() {
  const std::size_t most = has_digit(content_) ? kMostHeadingsWithDigits : kMostHeadings;
  if (!is_heading(fields_) || headings_.size() >= most) return false;
  headings_.push_back({lines_.place(), std::string(content_), {fields_.begin(), fields_.end()}});
  return true;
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
    if (count_++ > 0) return true;
    for (const Heading& heading : headings_) {
      if (heading.names.size() != fields_.size() || !has_swapped_axes(heading.names)) continue;
      throw Refusal(
          fmt::format("{}: the columns {} are in the wrong order; swap them, or remove the header",
                      heading.place, in_quotes(heading.text)));
    }
    return true;
  }
  fields_.clear();
  return false;
}

}  // namespace nimbit
