// Families whose games the user writes: one game with parameters, or a file of games.
#include <fmt/ranges.h>

#include "host/base/scanner.hpp"
#include "host/games/census/facts.hpp"
#include "host/games/rules/families.hpp"
#include "host/games/rules/notation.hpp"
#include "host/io/checksum.hpp"
#include "host/io/fields.hpp"
#include "host/io/row_reader.hpp"
#include "host/store/job_spelling.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kMostListed = 1 << 22;

bool means_something_in_a_game(const std::string& name) {
  return is_variable(name) || is_function(name) || is_listed(name, kSubtractionGameNames);
}

bool starts_at_zero(const AnyGame& game) {
  const auto* moves = std::get_if<MoveSet>(&game.rules);
  return moves != nullptr && moves->has_variable_from_zero;
}

// Tells a game from a title or a header, where the line begins with a letter.
bool begins_as_game(std::string_view line) {
  const std::string first = lower_case(Scanner(line.substr(line.find_first_not_of("\"'"))).name());
  return means_something_in_a_game(first) || is_listed(first, kOtherGameNames) ||
         line.find_first_of("{[") < line.size() || line.find("->") < line.size();
}

// A game is in one cell of a spreadsheet's row, or has an item in each. Empty cells at the end
// are padding.
std::string game_of_row(const RowReader& rows) {
  std::vector<std::string_view> cells;
  split_fields(rows.content(), ";,\t", cells);
  while (cells.back().empty() && cells.size() > 1) cells.pop_back();
  const auto is_list = [](std::string_view cell) { return split_expressions(cell).size() > 1; };
  if (cells.size() > 1 && std::ranges::any_of(cells, is_list)) {
    rows.refuse(in_quotes(rows.content()) +
                " has a list beside other cells; keep one game on a line, and nothing else");
  }
  return fmt::to_string(fmt::join(cells, ","));
}

// Only the texts are kept, since a short one such as 1..9999 may stand for many moves.
class GameFile final : public GameFamily {
 public:
  explicit GameFile(const std::string& path) {
    RowReader rows(path, path, begins_as_game);
    name_ = rows.lines().name();
    Checksum checksum;
    for (; rows.next(); ++count) {
      if (count == kMostListed) throw Refusal(name_ + " has more than 2^22 games", "split it");
      Line& line = lines_.emplace_back(Line{game_of_row(rows), rows.lines().number()});
      try {
        const AnyGame any = game(count, false);
        if (count == 0) take_as_first(any);
        has_heap_games = has_heap_games || std::holds_alternative<HeapRules>(any.rules);
        std::string name = name_of(any);
        checksum.add(stored_spelling(name) + (starts_at_zero(any) ? " from 0\n" : "\n"));
        const auto* moves = std::get_if<MoveSet>(&any.rules);
        line.is_name = moves != nullptr && moves->finite() && name.size() <= 2 * line.text.size();
        if (line.is_name) line.text = std::move(name);
      } catch (const Refusal& refusal) {
        rows.refuse(refusal.what());
      }
    }
    if (count == 0) throw Refusal(name_ + " holds no game", "write one on each line");
    // Games have names too, so any other single word may be a misspelt game.
    for (const auto& [place, text, names] : rows.headings()) {
      if (names.size() == 1 && names[0].find(' ') == std::string::npos &&
          !is_among(lower_case(names[0]), "game games move moves rules set sets name")) {
        throw Refusal(fmt::format("{}: {} is no game that nimbit knows", place, in_quotes(text)),
                      "if it is a heading, put # before it");
      }
    }
    notes = rows.notes();
    description = fmt::format("games:{}:{}", count, checksum.text());
  }

  [[nodiscard]] AnyGame game(u64 index, bool misere) const override {
    return parse_any_game({lines_[index].text, misere}, {.source = Grammar::Source::kFile});
  }

  [[nodiscard]] std::string name(u64 index) const override {
    return lines_[index].is_name ? lines_[index].text : GameFamily::name(index);
  }

  [[nodiscard]] std::string place(u64 index) const override {
    return fmt::format("{}, line {}", name_, lines_[index].number);
  }

 private:
  struct Line {
    std::string text;
    u64 number;
    bool is_name = false;  // the text has been replaced by the game's normal form
  };

  std::string name_;
  std::vector<Line> lines_;
};

// Whether a number stands just before a parenthesis that is in no other, as in 2(a+1).
bool has_product_with_parenthesis(std::string_view game) {
  int depth = 0;
  for (std::size_t i = 0; i < game.size(); ++i) {
    if (game[i] == '(' && depth++ == 0 && i > 0 && is_digit(game[i - 1])) return true;
    if (game[i] == ')') --depth;
  }
  return false;
}

// A member is the game with numbers in the place of the parameters.
class ParameterGames final : public GameFamily {
 public:
  ParameterGames(std::string_view game, std::string_view ranges) : text_(game) {
    const auto is_taken = [](const std::string& name) {
      return name == "moves" || std::ranges::count(kFactNames, name) > 0 ||
             means_something_in_a_game(name);
    };
    parameters = Parameters(ranges, is_taken, "game");
    count = parameters.count();
    const char* reading = try_members() ? "\nreading 2" : "";
    description =
        fmt::format("{} for {}", in_quotes(game),
                    Checksum::of(stored_spelling(fmt::format("{}\n{}{}", game, ranges, reading))));
  }

  [[nodiscard]] AnyGame game(u64 index, bool misere) const override {
    bool uses_parameter = false;
    return member(index, misere, uses_parameter);
  }

  [[nodiscard]] std::string place(u64 index) const override {
    return "at " + parameters.describe(parameters.values(index));
  }

 private:
  AnyGame member(u64 index, bool misere, bool& uses_parameter) const {
    const std::vector<u64> values = parameters.values(index);
    if (constexpr std::string_view kMark = "mark:"; text_.starts_with(kMark)) {
      const std::string number = parameters.substitute(text_.substr(kMark.size()), values);
      uses_parameter = number != text_.substr(kMark.size());
      return parse_any_game({std::string(kMark) + number, misere});
    }
    return parse_any_game({text_, misere}, {.parameter = [&](const std::string& name) {
                            const std::optional<u64> value = parameters.value_of(name, values);
                            uses_parameter = uses_parameter || value;
                            return value;
                          }});
  }

  // Finds the kind of the games from a good member, since `where` may drop the bad ones. Returns
  // whether stored jobs can have the same text for other games: they let every variable start at 1,
  // and have two moves for 2(a+1).
  bool try_members() {
    constexpr u64 kTries = 64;
    bool uses_parameter = false;
    std::optional<AnyGame> good;
    for (u64 i = 0; !good; ++i) {
      const u64 index = low_word(u128{count - 1} * (kTries - i) / kTries);
      try {
        good = member(index, false, uses_parameter);
      } catch (const Refusal& refusal) {
        if (i == kTries) throw Refusal(place(index) + ": " + refusal.what());
      }
    }
    if (!uses_parameter)
      throw Refusal(
          fmt::format("the game {} has none of the parameters of `for`", in_quotes(text_)));
    const bool has_other_reading = starts_at_zero(*good) || has_product_with_parenthesis(text_);
    try {
      good = game(0, false);
    } catch (const Refusal&) {
      take_as_first(*good);
      return has_other_reading;
    }
    take_as_first(*good);
    return has_other_reading || starts_at_zero(*good);
  }

  std::string text_;
};

}  // namespace

std::unique_ptr<GameFamily> games_of_file(const std::string& path) {
  return std::make_unique<GameFile>(path);
}

std::unique_ptr<GameFamily> games_with_parameters(std::string_view game, std::string_view ranges) {
  return std::make_unique<ParameterGames>(game, ranges);
}

}  // namespace nimbit
