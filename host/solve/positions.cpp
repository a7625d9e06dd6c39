#include "host/solve/positions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/long_numbers.hpp"
#include "host/base/numbers.hpp"
#include "host/io/fields.hpp"
#include "host/subtraction/rules/vector_file.hpp"

namespace nimbit::solver {
namespace {

// Editors and programs wrap long lines at such widths.
constexpr std::size_t kNarrowestWrap = 50;
constexpr std::size_t kWidestWrap = 200;

// Matches entries such as 2+2 or 10-3, by which a user may have meant a sum of heaps or a range.
bool is_plain_arithmetic(std::string_view entry) {
  return entry.find_first_of("+-", 1) != std::string_view::npos &&
         entry.find_first_not_of("0123456789+- ") == std::string_view::npos;
}

// `what` begins each message.
Position parse_entries(std::span<const std::string_view> entries, std::size_t dimensions,
                       std::string_view whole, const std::string& what, const Warn& warn) {
  if (entries.size() != dimensions) {
    throw Refusal(fmt::format(
        "{} {} has {} entr{}, and the game has {} heap{}; {}", what, in_quotes(whole),
        entries.size(), entries.size() == 1 ? "y" : "ies", dimensions, dimensions == 1 ? "" : "s",
        dimensions == 1
            ? "write a number without commas or spaces, and give the heaps of a sum one by one"
            : "give an entry for each, separated by commas"));
  }
  Position position;
  for (const std::string_view entry : entries) {
    if (position.emplace_back(parse_long_number(entry, what)) < 0) {
      throw Refusal(
          fmt::format("{} {} is negative; a heap has 0 beans or more", what, in_quotes(entry)));
    }
    if (is_plain_arithmetic(entry)) {
      warn(fmt::format("{} {} is read as one heap of {}; give the heaps of a sum one by one", what,
                       in_quotes(entry), position.back().get_str()));
    } else if (position.size() > 1 && entry.size() == 3 && entry[0] == '0' && is_integer(entry)) {
      warn(fmt::format("{} {} is read as {} heaps; if its comma marks thousands, leave it out",
                       what, in_quotes(whole), dimensions));
    }
  }
  return position;
}

class PositionFile {
 public:
  PositionFile(const std::string& path, std::size_t dimensions, const Warn& warn)
      : file_(path, warn), rows_(file_.rows()), dimensions_(dimensions), warn_(warn) {}

  Sum read() {
    Sum positions;
    while (file_.next()) {
      check_not_wrapped();
      positions.push_back(parse_entries(entries(), dimensions_, rows_.content(),
                                        rows_.lines().place() + ":", warn_));
    }
    if (positions.empty())
      throw Refusal(rows_.lines().name() + " holds no position", "write one on each line");
    return positions;
  }

 private:
  // A long number wrapped over several lines would otherwise be read as a sum of heaps.
  void check_not_wrapped() {
    const std::size_t width = is_integer(rows_.content()) ? rows_.content().size() : 0;
    if (rows_.lines().number() == last_line_ + 1 && width > 0 && width <= last_width_ &&
        last_width_ >= kNarrowestWrap && last_width_ <= kWidestWrap) {
      throw Refusal(rows_.lines().place() +
                    " may go on with the number above it; join the lines of one number, or put a "
                    "blank line between two");
    }
    last_width_ = width;
    last_line_ = rows_.lines().number();
  }

  [[nodiscard]] std::vector<std::string_view> entries() const {
    std::vector<std::string_view> fields(rows_.fields().begin(), rows_.fields().end());
    // A spreadsheet keeps a whole vector in one quoted field.
    if (fields.size() == 1) split_fields(fields[0], fields);
    // The spaces of "10^20 + 1" separate nothing.
    const std::string_view line = rows_.content();
    if (dimensions_ == 1 && line.find_first_of("+*^-") != std::string_view::npos &&
        line.find_first_of(",;\t\"") == std::string_view::npos) {
      fields = {without_brackets(line)};
    }
    for (std::string_view& field : fields) field = file_.number_in(field);
    return fields;
  }

  VectorFile file_;
  const RowReader& rows_;
  std::size_t dimensions_;
  const Warn& warn_;
  std::size_t last_width_ = 0;
  u64 last_line_ = 0;
};

}  // namespace

bool are_single_heaps(const std::vector<std::string>& words) {
  return std::ranges::all_of(
      words, [](const std::string& word) { return word.find_first_of(",@") == std::string::npos; });
}

Sum parse_positions(const std::vector<std::string>& words, std::size_t dimensions,
                    const Warn& warn) {
  Sum positions;
  for (const std::string& word : words) {
    if (word.starts_with('@')) {
      std::ranges::move(PositionFile(word.substr(1), dimensions, warn).read(),
                        std::back_inserter(positions));
    } else {
      positions.push_back(parse_entries(split(without_brackets(word), ","), dimensions, word,
                                        "the position", warn));
    }
  }
  return positions;
}

}  // namespace nimbit::solver
