#include "host/io/number_list.hpp"

#include <fmt/format.h>

#include "host/base/expression.hpp"
#include "host/io/fields.hpp"
#include "host/io/row_reader.hpp"

namespace nimbit {
namespace {

class NumberList {
 public:
  NumberList(std::string_view what, Limits limits, const Warn& warn)
      : what_(what), limits_(limits), warn_(warn) {}

  std::vector<u64> read_text(std::string_view text) {
    std::vector<std::string_view> items =
        split_expressions(text.starts_with('[') ? without_brackets(text) : text);
    if (items.size() > 1 && items.back().empty()) items.pop_back();
    for (const std::string_view item : items) add(item, [] { return std::string(); });
    if (text.find(", ") == std::string_view::npos) warn_of_thousands(items, in_quotes(text));
    return std::move(numbers_);
  }

  std::vector<u64> read_file(const std::string& path) {
    RowReader rows(path, path);
    bool is_column = true;
    while (rows.next()) {
      std::vector<std::string_view> fields(rows.fields().begin(), rows.fields().end());
      // The spaces of "10^12 + 39" separate nothing.
      const std::string_view line = rows.content();
      if (line.find_first_of("+*^-", 1) < line.size() && line.find_first_of(",;\t\"") > line.size())
        fields = {line};
      // Only a list that is wrapped has a comma at the end of a line.
      if (rows.count() > 1 && !wrapped_ && (!is_column || fields.size() > 1)) {
        rows.refuse(
            "the file has several rows and several columns, as a b-file or a table has; give a "
            "file with only the wanted column");
      }
      is_column = fields.size() == 1;
      wrapped_ = line.ends_with(',') && (fields.size() > 1 || wrapped_);
      fields.front().remove_prefix(fields.front().starts_with('[') ? 1 : 0);
      fields.back().remove_suffix(fields.back().ends_with(']') ? 1 : 0);
      for (const std::string_view field : fields) {
        rows.refuse_date(field);
        add(field, [&] { return rows.lines().place() + ": "; });
      }
      if (line.find(", ") > line.size()) warn_of_thousands(fields, rows.lines().place());
    }
    for (const RowReader::Heading& heading : rows.headings()) {
      if (has_digit(heading.text))
        warn_(fmt::format("{}: took {} for a header", heading.place, in_quotes(heading.text)));
    }
    if (numbers_.empty())
      throw Refusal(rows.lines().name() + " holds no number", "write one on each line");
    return std::move(numbers_);
  }

 private:
  template <class Place>
  void add(std::string_view item, Place place) {
    if (numbers_.size() == kMostListedNumbers)
      throw Refusal(place() + "a list has at most 2^25 numbers", "split it");
    if (has_leading_zero(item)) {
      throw Refusal(fmt::format("{}{} {} has a leading zero", place(), what_, in_quotes(item)),
                    "leave out separators of thousands");
    }
    const u64 plain = plain_number<u64>(item).value_or(0);
    if (plain >= std::max<u64>(limits_.least, 1) && plain <= limits_.most)
      return numbers_.push_back(plain);
    // Programs print 4.0 or 1.2E+15, and may have rounded. But 1.000 may be a thousand.
    const std::size_t point = item.find('.');
    std::optional<std::string> digits;
    if (point < item.size() && item.size() - point != 4 &&
        (item.find('+') < item.size() || item.find_first_of("eE") > item.size())) {
      digits = digits_of_float(item, place() + std::string(what_));
    }
    numbers_.push_back(
        parse_number(digits.value_or(std::string(item)), place() + std::string(what_), limits_));
  }

  void warn_of_thousands(std::span<const std::string_view> items, const std::string& place) {
    if (!may_be_thousands(items) || std::exchange(warned_, true)) return;
    warn_(fmt::format("{} is read as {} numbers; if it is one, leave out its separators", place,
                      items.size()));
  }

  std::string_view what_;
  Limits limits_;
  const Warn& warn_;
  std::vector<u64> numbers_;
  bool wrapped_ = false;
  bool warned_ = false;
};

}  // namespace

std::vector<u64> read_number_list(std::string_view text, std::string_view what, Limits limits,
                                  const Warn& warn) {
  NumberList list(what, limits, warn);
  return text.starts_with('@') ? list.read_file(std::string(text.substr(1))) : list.read_text(text);
}

}  // namespace nimbit
