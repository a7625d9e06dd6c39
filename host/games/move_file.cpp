#include "host/games/move_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <filesystem>

#include "host/io/bfile_reader.hpp"
#include "host/io/fields.hpp"
#include "host/io/numbers.hpp"
#include "host/run/machine.hpp"

namespace nimbit {
namespace {

constexpr int kMostHeadings = 2;
constexpr std::size_t kMostSignedRows = 1 << 20;

// Fewer rows may well be vectors whose first entries happen to count up.
constexpr u64 kPlainBfileRows = 8;

template <class Reader>
void add_move(MoveSet& game, const Point& move, const Reader& reader) {
  if (move == Point{}) {
    if (std::ranges::none_of(game.notes,
                             [](const std::string& note) { return note.ends_with("zero move"); })) {
      game.notes.push_back(reader.place() + ": skipped the zero move");
    }
    return;
  }
  if (game.moves.size() >= 1 << 16 && std::has_single_bit(game.moves.size())) {
    require_memory(3.0 * sizeof(Point) * static_cast<double>(game.moves.size()),
                   "reading past " + reader.place(), "use fewer moves");
  }
  game.moves.push_back(move);
}

MoveSet nonempty(MoveSet game, const std::string& path) {
  if (game.moves.empty()) throw Refusal(in_quotes(path) + " has no moves; list them, one a line");
  return game;
}

std::string_view without_brackets(std::string_view text) {
  if (text.ends_with("),") || text.ends_with("],")) text.remove_suffix(1);
  const bool bracketed = (text.starts_with('(') && text.ends_with(')')) ||
                         (text.starts_with('[') && text.ends_with(']'));
  return bracketed ? text.substr(1, text.size() - 2) : text;
}

class MoveFile {
 public:
  MoveFile(const std::string& path, bool lattice_too)
      : path_(path),
        lattice_too_(lattice_too),
        lines_(path),
        named_as_bfile_(!find_a_number(std::filesystem::path(path).filename().string()).empty()) {}

  std::variant<MoveSet, SignedRules> read() {
    while (const auto line = lines_.next()) {
      if (rows_ == 0 && !find_a_number(*line).empty()) named_as_bfile_ = true;
      const std::string_view content = without_comment(*line);
      split_fields(without_brackets(content), fields_);
      // A spreadsheet puts a whole vector in one quoted field.
      if (fields_.size() == 1 && without_brackets(fields_[0]) != fields_[0]) {
        split_fields(without_brackets(fields_[0]), fields_);
      }
      if (fields_.empty() || (rows_ == 0 && take_heading(content))) continue;
      take_move(content);
    }
    refuse_bfile(named_as_bfile_ || rows_ >= kPlainBfileRows);
    if (signed_.empty()) return nonempty(std::move(game_), path_);
    // One long row is more likely the moves of one heap.
    if (rows_ == 1 && game_.dimensions > kMaxDimensions) refuse_dimensions(kMaxDimensions);
    for (const Point& move : game_.moves) {
      std::vector<i64>& rule = signed_.emplace_back();
      for (std::size_t axis = 0; axis < game_.dimensions; ++axis)
        rule.push_back(clamped(move[axis]));
    }
    return SignedRules{std::move(signed_), std::move(game_.notes)};
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw Refusal(fmt::format("{}: {}", lines_.place(), problem));
  }

  void refuse_bfile(bool likely) const {
    if (!likely || game_.dimensions != 2 || !counts_up_ || !bare_) return;
    throw Refusal(fmt::format(
        "{} looks like a b-file; write terms:FILE to subtract its terms, or if its rows are "
        "vectors, put them in parentheses or under a header x,y",
        in_quotes(path_)));
  }

  bool take_heading(std::string_view content) {
    if (fields_[0].empty()) {
      fail(
          "the first column is empty or has no name; if it numbers the rows, save the file without "
          "it");
    }
    if (!is_heading(fields_) || ++headings_ > kMostHeadings) return false;
    if (fields_.size() > 1 && (fields_.back() == "outcome" || fields_.back() == "grundy")) {
      fail("this is a whole table; write its P-positions with --format positions");
    }
    const auto is_axis = [](std::string_view name) {
      return name == "x" || name == "y" || name == "z";
    };
    if (std::ranges::all_of(fields_, is_axis) && !std::ranges::is_sorted(fields_)) {
      fail("the columns are not in the order x,y,z; put them so, or remove the header");
    }
    named_as_bfile_ = named_as_bfile_ || content.find("a(n)") != std::string_view::npos;
    if (fields_.size() == 2 && fields_[0] != "n" && fields_[0] != "index" && !named_as_bfile_)
      bare_ = false;
    game_.notes.push_back(
        fmt::format("{}: took {} for a header", lines_.place(), in_quotes(content)));
    return true;
  }

  [[nodiscard]] u64 entry(std::string_view field) const {
    u64 value = 0;
    const auto [end, error] = std::from_chars(field.begin(), field.end(), value);
    if (error == std::errc() && end == field.end()) return value;
    if (field.empty()) fail("an entry is empty");
    if (field.starts_with('-')) fail(in_quotes(field) + " is negative; moves only subtract");
    if (field.starts_with('+')) field.remove_prefix(1);
    const std::size_t point = field.find('.');
    // Programs print 4.0 for 4, but 1.000 is a thousand in much of the world.
    if (point != std::string_view::npos && field.size() - point != 4 &&
        field.find_first_not_of('0', point + 1) == std::string_view::npos) {
      field = field.substr(0, point);
    }
    if (field.find('-') != std::string_view::npos && field.find('^') == std::string_view::npos) {
      fail(in_quotes(field) + " looks like a range or a date; list each move");
    }
    value = parse_number(field, lines_.place() + ":");
    // A spreadsheet saves a long number as it shows it, in at most six digits.
    constexpr std::size_t kNumpyDigits = 16;
    if (field.find("E+") < kNumpyDigits) {
      fail(in_quotes(field) + " may have been rounded by a spreadsheet; write all its digits");
    }
    return value;
  }

  [[noreturn]] void refuse_dimensions(std::size_t most) const {
    fail(fmt::format(
        "a move of {} entries passes the limit of {} dimensions; put one move on each line",
        std::max(fields_.size(), game_.dimensions), most));
  }

  // Far past what a lattice game allows, and so refused there.
  static i64 clamped(u64 size) { return static_cast<i64>(std::min(size, u64{1} << 62)); }

  void take_move(std::string_view content) {
    const std::size_t most = lattice_too_ ? kMostSignedDimensions : kMaxDimensions;
    if (fields_.size() > most) refuse_dimensions(most);
    const bool parted_by_mark = content.find_first_of(";\t(") == std::string_view::npos;
    for (std::size_t axis = 1; axis < fields_.size(); ++axis) {
      if (parted_by_mark && fields_[axis].size() == 3 && fields_[axis][0] == '0' &&
          is_integer(fields_[axis]) && fields_[0].size() < 3) {
        fail(in_quotes(content) +
             " could be one number or several; leave out separators of thousands");
      }
    }
    if (rows_ > 0 && fields_.size() != game_.dimensions) {
      fail(fmt::format("{} has {} entries, and the moves before it {}", in_quotes(content),
                       fields_.size(), game_.dimensions));
    }
    game_.dimensions = fields_.size();
    bare_ = bare_ && content.find_first_of("([") == std::string_view::npos;
    std::array<u64, kMostSignedDimensions> sizes{};
    const auto is_negative = [&](std::string_view field) {
      return lattice_too_ && field.size() > 1 && field.starts_with('-');
    };
    const auto read_size = [&](std::size_t axis) {
      sizes[axis] = entry(fields_[axis].substr(is_negative(fields_[axis]) ? 1 : 0));
    };
    read_size(0);
    counts_up_ = counts_up_ && (rows_ == 0 || sizes[0] == last_first_ + 1);
    last_first_ = sizes[0];
    try {
      for (std::size_t axis = 1; axis < fields_.size(); ++axis) read_size(axis);
    } catch (const Refusal&) {
      // A b-file's terms soon pass 64 bits.
      refuse_bfile(named_as_bfile_ || rows_ >= kPlainBfileRows);
      throw;
    }
    ++rows_;
    if (std::ranges::max(sizes) == 0 ||
        (fields_.size() <= kMaxDimensions && std::ranges::none_of(fields_, is_negative))) {
      Point move{};
      std::copy_n(sizes.begin(), move.size(), move.begin());
      return add_move(game_, move, lines_);
    }
    if (signed_.size() == kMostSignedRows) fail("a lattice game cannot have so many rules");
    std::vector<i64>& rule = signed_.emplace_back();
    for (std::size_t axis = 0; axis < fields_.size(); ++axis)
      rule.push_back(clamped(sizes[axis]) * (is_negative(fields_[axis]) ? -1 : 1));
  }

  std::string path_;
  bool lattice_too_;
  LineReader lines_;
  std::vector<std::string_view> fields_;
  MoveSet game_;
  std::vector<std::vector<i64>> signed_;  // the rows that it cannot hold
  u64 rows_ = 0;
  int headings_ = 0;
  bool named_as_bfile_;
  bool bare_ = true;  // nothing says that the rows are vectors
  bool counts_up_ = true;
  u64 last_first_ = 0;
};

}  // namespace

MoveSet read_move_file(const std::string& path) {
  return std::get<MoveSet>(MoveFile(path, false).read());
}

std::variant<MoveSet, SignedRules> read_rule_file(const std::string& path) {
  return MoveFile(path, true).read();
}

MoveSet read_terms_file(const std::string& path) {
  MoveSet game{1, {}};
  BfileReader reader(path);
  try {
    while (const auto term = reader.next()) {
      if (term->value.starts_with('-')) {
        throw Refusal(fmt::format("{}: the term {} is negative; moves only subtract",
                                  reader.place(), in_quotes(term->value)));
      }
      u64 move = 0;
      if (std::from_chars(term->value.begin(), term->value.end(), move).ec == std::errc()) {
        add_move(game, {move}, reader);
      } else {
        game.unlisted = true;
      }
    }
  } catch (const BrokenBfile& error) {
    throw Refusal(error.what());
  }
  return nonempty(std::move(game), path);
}

}  // namespace nimbit
