#include "host/subtraction/rules/move_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/io/bfile_reader.hpp"
#include "host/io/fields.hpp"
#include "host/subtraction/rules/vector_file.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kMostSignedRows = 1 << 20;

// From this many rows on, a first column that counts up is taken as the sign of a b-file.
constexpr u64 kPlainBfileRows = 8;

void add_move(MoveSet& game, const Point& move, const LineReader& reader) {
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
  if (game.moves.empty()) throw Refusal(in_quotes(path) + " has no moves", "list them, one a line");
  return game;
}

class MoveFile {
 public:
  MoveFile(const std::string& path, bool lattice_too, const Warn& warn)
      : path_(path), lattice_too_(lattice_too), warn_(warn), file_(path, warn) {}

  std::variant<MoveSet, SignedRules> read() {
    std::string only_row;  // as a list of moves, if it may have been meant as one
    while (file_.next()) {
      const RowReader& rows = file_.rows();
      fields_ = rows.fields();
      if (rows_ == 0) read_headings();
      take_move(rows.content());
      only_row.clear();
      if (rows_ == 1 && fields_.size() > 1 && rows.content().find('(') == std::string_view::npos &&
          !file_.names_columns(fields_.size())) {
        only_row = fmt::to_string(fmt::join(fields_, ","));
      }
    }
    if (!only_row.empty() && signed_.empty()) {
      warn_(
          fmt::format("{0} is read as the one move ({1}) on {2} heaps; for {2} moves on one heap, "
                      "put each on a "
                      "line of its own, or give the game as {1}",
                      in_quotes(path_), only_row, game_.dimensions));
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
  [[noreturn]] void fail(std::string_view problem) const { file_.rows().refuse(problem); }

  void refuse_bfile(bool likely) const {
    if (!likely || game_.dimensions != 2 || !counts_up_ || !bare_) return;
    throw Refusal(fmt::format("{} looks like a b-file", in_quotes(path_)),
                  "write terms:FILE to subtract its terms, or if its rows are vectors, put them in "
                  "parentheses or under a header x,y");
  }

  void read_headings() {
    game_.notes = file_.notes();
    named_as_bfile_ = !a_number_in_name(path_).empty() || !file_.rows().a_numbers().empty();
    for (const auto& [place, text, names] : file_.rows().headings()) {
      if (names.size() > 1 && (names.back() == "outcome" || names.back() == "grundy")) {
        throw Refusal(place + ": this is a whole table",
                      "write its P-positions with `format` positions");
      }
      if (names.size() > fields_.size() && file_.names_columns(names.size()) &&
          !file_.rows().bracketed()) {
        warn_(fmt::format("{}: {} names {} columns, but the moves have {}", place, in_quotes(text),
                          names.size(), fields_.size()));
      }
      named_as_bfile_ = named_as_bfile_ || text.find("a(n)") != std::string::npos;
      if (names.size() == 2 && names[0] != "n" && names[0] != "index" && !named_as_bfile_)
        bare_ = false;
    }
  }

  [[nodiscard]] u64 entry(std::string_view field) const {
    u64 value = 0;
    const auto [end, error] = std::from_chars(field.begin(), field.end(), value);
    if (error == std::errc() && end == field.end()) return value;
    if (field.starts_with('-')) fail(in_quotes(field) + " is negative; moves only subtract");
    field = file_.number_in(field);
    if (field.find('-') != std::string_view::npos && field.find('^') == std::string_view::npos)
      fail(in_quotes(field) + " looks like a range or a date; list each move");
    return parse_number(field, file_.rows().lines().place() + ":");
  }

  [[noreturn]] void refuse_dimensions(std::size_t most) const {
    fail(fmt::format(
        "a move of {} entries passes the limit of {} dimensions; put one move on each line",
        std::max(fields_.size(), game_.dimensions), most));
  }

  // Caps an entry so that it fits an i64. A lattice game refuses entries far below the cap.
  static i64 clamped(u64 size) { return static_cast<i64>(std::min(size, u64{1} << 62)); }

  void take_move(std::string_view content) {
    const std::size_t most = lattice_too_ ? kMostSignedDimensions : kMaxDimensions;
    if (fields_.size() > most) refuse_dimensions(most);
    if (content.starts_with('{'))
      fail("braces mean a set, and a line holds one move; put each on a line of its own");
    if (rows_ > 0 && fields_.size() != game_.dimensions) {
      fail(fmt::format("{} has {} entries, and the moves before it {}", in_quotes(content),
                       fields_.size(), game_.dimensions));
    }
    game_.dimensions = fields_.size();
    bare_ = bare_ && !file_.rows().bracketed();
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
      // The entry may be too large because the file is a b-file, which is the better message.
      refuse_bfile(named_as_bfile_ || rows_ >= kPlainBfileRows);
      throw;
    }
    ++rows_;
    if (std::ranges::max(sizes) == 0 ||
        (fields_.size() <= kMaxDimensions && std::ranges::none_of(fields_, is_negative))) {
      Point move{};
      std::copy_n(sizes.begin(), move.size(), move.begin());
      return add_move(game_, move, file_.rows().lines());
    }
    if (signed_.size() == kMostSignedRows) fail("a lattice game cannot have so many rules");
    std::vector<i64>& rule = signed_.emplace_back();
    for (std::size_t axis = 0; axis < fields_.size(); ++axis)
      rule.push_back(clamped(sizes[axis]) * (is_negative(fields_[axis]) ? -1 : 1));
  }

  std::string path_;
  bool lattice_too_;
  const Warn& warn_;
  VectorFile file_;
  std::span<const std::string_view> fields_;
  MoveSet game_;
  std::vector<std::vector<i64>> signed_;  // the rows that game_ cannot hold
  u64 rows_ = 0;
  bool named_as_bfile_ = false;
  bool bare_ = true;  // nothing says that the rows are vectors
  bool counts_up_ = true;
  u64 last_first_ = 0;
};

}  // namespace

MoveSet read_move_file(const std::string& path, const Warn& warn) {
  return std::get<MoveSet>(MoveFile(path, false, warn).read());
}

std::variant<MoveSet, SignedRules> read_rule_file(const std::string& path, const Warn& warn) {
  return MoveFile(path, true, warn).read();
}

MoveSet read_terms_file(const std::string& path, const Warn& warn) {
  MoveSet game{1, {}};
  BfileReader reader(path, path);
  const RowReader& rows = reader.rows();
  try {
    while (const auto term = reader.next()) {
      if (rows.count() == 1) game.notes = name_headings(rows, warn);
      // A b-file may pad its terms with zeros, but not after a comma.
      if (rows.content().find(',') != std::string_view::npos) refuse_thousands(rows);
      if (term->value.starts_with('-')) {
        rows.refuse(
            fmt::format("the term {} is negative; moves only subtract", in_quotes(term->value)));
      }
      u64 move = 0;
      if (std::from_chars(term->value.begin(), term->value.end(), move).ec == std::errc()) {
        add_move(game, {move}, rows.lines());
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
