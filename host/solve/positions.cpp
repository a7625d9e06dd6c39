#include "host/solve/positions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/io/fields.hpp"
#include "host/io/line_reader.hpp"
#include "host/io/long_numbers.hpp"
#include "host/io/numbers.hpp"
#include "host/run/errors.hpp"

namespace nimbit::solver {
namespace {

// Editors and programs wrap long lines at such widths.
constexpr std::size_t kNarrowestWrap = 50;
constexpr std::size_t kWidestWrap = 200;

std::string_view without_brackets(std::string_view text) {
  text = trim(text);
  for (const std::string_view pair : {"()", "[]", "{}"}) {
    if (text.starts_with(pair[0]) && text.ends_with(pair[1])) {
      return trim(text.substr(1, text.size() - 2));
    }
  }
  return text;
}

// `what` begins each message.
Position parse_entries(std::span<const std::string_view> entries, std::size_t dimensions,
                       std::string_view whole, const std::string& what) {
  if (entries.size() != dimensions) {
    throw Refusal(fmt::format(
        "{} {} has {} entr{}, and the game has {} heap{}; {}", what, in_quotes(whole),
        entries.size(), entries.size() == 1 ? "y" : "ies", dimensions, dimensions == 1 ? "" : "s",
        dimensions == 1
            ? "write a number without commas or spaces, and give the heaps of a sum one by one"
            : "give an entry for each, parted by commas"));
  }
  Position position;
  for (const std::string_view entry : entries) {
    if (position.emplace_back(parse_long_number(entry, what)) < 0) {
      throw Refusal(
          fmt::format("{} {} is negative; a heap has 0 beans or more", what, in_quotes(entry)));
    }
  }
  return position;
}

class PositionFile {
 public:
  PositionFile(const std::string& path, std::size_t dimensions)
      : path_(path), reader_(path), dimensions_(dimensions) {}

  Sum read() {
    while (const auto raw = reader_.next()) {
      std::string line(without_comment(*raw));
      // bc and Mathematica end all but the last line of a long number with a backslash.
      while (line.ends_with('\\')) {
        line.pop_back();
        const auto more = reader_.next();
        if (!more)
          throw Refusal(
              fmt::format("{} ends in the middle of a number; save it again", in_quotes(path_)));
        line += without_comment(*more);
      }
      check_not_wrapped(line);
      add(line);
    }
    if (positions_.empty()) {
      throw Refusal(fmt::format("{} holds no position; write one on each line", in_quotes(path_)));
    }
    return std::move(positions_);
  }

 private:
  // The pieces of one number would otherwise pass for a sum of heaps.
  void check_not_wrapped(std::string_view line) {
    const std::size_t width = is_integer(line) ? line.size() : 0;
    if (width > 0 && width <= last_width_ && last_width_ >= kNarrowestWrap &&
        last_width_ <= kWidestWrap) {
      throw Refusal(reader_.place() +
                    " may go on with the number above it; join the lines of one number, or put a "
                    "blank line between two");
    }
    last_width_ = width;
  }

  void add(std::string_view line) {
    split_fields(without_brackets(line), fields_);
    if (fields_.empty() || (positions_.empty() && is_heading(fields_))) return;
    // A spreadsheet keeps a whole vector in one quoted field.
    if (fields_.size() == 1) split_fields(without_brackets(fields_[0]), fields_);
    if (dimensions_ == 1 && line.find_first_of("+*^-") != std::string_view::npos &&
        line.find_first_of(",;\t\"") == std::string_view::npos) {
      fields_ = {without_brackets(line)};
    }
    for (const std::string_view field : fields_) {
      if (field.find("E+") == std::string_view::npos) continue;
      throw Refusal(
          fmt::format("{}: {} may have been rounded by a spreadsheet; write all its digits",
                      reader_.place(), in_quotes(field)));
    }
    positions_.push_back(parse_entries(fields_, dimensions_, line, reader_.place() + ":"));
  }

  std::string path_;
  LineReader reader_;
  std::size_t dimensions_;
  std::vector<std::string_view> fields_;
  std::size_t last_width_ = 0;
  Sum positions_;
};

}  // namespace

bool are_single_heaps(const std::vector<std::string>& words) {
  return std::ranges::all_of(
      words, [](const std::string& word) { return word.find_first_of(",@") == std::string::npos; });
}

Sum parse_positions(const std::vector<std::string>& words, std::size_t dimensions) {
  Sum positions;
  for (const std::string& word : words) {
    if (word.starts_with('@')) {
      std::ranges::move(PositionFile(word.substr(1), dimensions).read(),
                        std::back_inserter(positions));
    } else {
      positions.push_back(
          parse_entries(split(without_brackets(word), ","), dimensions, word, "the position"));
    }
  }
  return positions;
}

}  // namespace nimbit::solver
