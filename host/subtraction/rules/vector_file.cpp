#include "host/subtraction/rules/vector_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/numbers.hpp"
#include "host/io/fields.hpp"
#include "host/subtraction/rules/families.hpp"

namespace nimbit {
namespace {

// Whether the row's separators are ones that people also put between groups of three digits.
bool may_separate_thousands(const RowReader& rows) {
  return !rows.bracketed() && rows.content().find_first_of(";\t\"") == std::string_view::npos &&
         rows.content().find(", ") == std::string_view::npos && may_be_thousands(rows.fields());
}

}  // namespace

std::vector<std::string> name_headings(const RowReader& rows, const Warn& warn) {
  std::vector<std::string> notes;
  for (const RowReader::Heading& heading : rows.headings()) {
    const std::string text =
        fmt::format("{}: took {} for a header", heading.place, in_quotes(heading.text));
    // As the name of a table's last column, "grundy" does not mean Grundy's game.
    const bool heads_values = heading.names.size() > 1 && heading.names.back() == "grundy";
    if (has_digit(heading.text) || (mentions_a_game(heading.text) && !heads_values)) {
      warn(text +
           " and skipped it; if it is data, write it as numbers, and if not, put # before it");
    } else {
      notes.push_back(text);
    }
  }
  return notes;
}

void refuse_thousands(const RowReader& rows) {
  const auto is_padded = [](std::string_view field) { return field.starts_with('0'); };
  if (!std::ranges::any_of(rows.fields(), is_padded) || !may_separate_thousands(rows)) return;
  rows.refuse(in_quotes(rows.content()) +
              " could be one number or several; leave out separators of thousands");
}

bool VectorFile::next() {
  const bool first = rows_.count() == 0;
  const bool found = rows_.next();
  if (first) notes_ = name_headings(rows_, warn_);
  if (!found) {
    if (like_thousands_.empty()) return false;
    warn_(like_thousands_ +
          " was read as a vector; if it is one number, leave out its separators, and if not, put "
          "it in parentheses");
    return false;
  }
  if (first && rows_.fields()[0].empty()) {
    rows_.refuse(
        "the first column is empty or has no name; if it numbers the rows, save the file without "
        "it");
  }
  refuse_thousands(rows_);
  if (!may_separate_thousands(rows_) || names_columns(rows_.fields().size())) {
    like_thousands_.clear();
  } else if (first) {
    like_thousands_ = fmt::format("{}: {}", rows_.lines().place(), in_quotes(rows_.content()));
  }
  return true;
}

bool VectorFile::names_columns(std::size_t count) const {
  const auto is_short = [](const std::string& name) { return name.size() <= 2; };
  return std::ranges::any_of(rows_.headings(), [&](const RowReader::Heading& heading) {
    return heading.names.size() == count &&
           (heading.text.find_first_of(",;\t") < heading.text.size() ||
            std::ranges::all_of(heading.names, is_short));
  });
}

std::string_view VectorFile::number_in(std::string_view field) const {
  // A spreadsheet saves a long number as it shows it, with far fewer digits than NumPy does.
  constexpr std::size_t kNumpyDigits = 16;
  if (field.empty()) rows_.refuse("an entry is empty");
  rows_.refuse_date(field);
  if (field.find("E+") < kNumpyDigits) {
    rows_.refuse(in_quotes(field) +
                 " may have been rounded by a spreadsheet; write all its digits");
  }
  if (field.starts_with('+')) field.remove_prefix(1);
  const std::size_t point = field.find('.');
  // Programs print 4.0 for 4, but 1.000 is a thousand in much of the world.
  if (point != std::string_view::npos && field.size() - point != 4 &&
      field.find_first_not_of('0', point + 1) == std::string_view::npos) {
    return field.substr(0, point);
  }
  return field;
}

}  // namespace nimbit
