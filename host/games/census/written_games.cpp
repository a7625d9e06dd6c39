// Families whose games the user writes: one game with parameters, or a file of games.
#include <fmt/ranges.h>

#include "host/base/scanner.hpp"
#include "host/games/census/family.hpp"
#include "host/games/rules/families.hpp"
#include "host/games/rules/notation.hpp"
#include "host/io/checksum.hpp"
#include "host/io/fields.hpp"
#include "host/io/row_reader.hpp"
#include "host/store/job_spelling.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kMostListed = 1 << 22;
constexpr std::size_t kMostParameters = 8;

bool means_something_in_a_game(const std::string& name) {
  return is_variable(name) || is_function(name) || is_listed(name, kSubtractionGameNames);
}

// Tells a game from a title or a header, where the line begins with a letter.
bool begins_as_game(std::string_view line) {
  const std::string first = lower_case(Scanner(line.substr(line.find_first_not_of("\"'"))).name());
  return means_something_in_a_game(first) || is_listed(first, kOtherGameNames) ||
         line.find_first_of("{[") < line.size();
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
        const MoveSet moves = game(count);
        if (count == 0) heaps = moves.dimensions;
        std::string name = name_of(moves);
        checksum.add(stored_spelling(name) + (moves.has_variable_from_zero ? " from 0\n" : "\n"));
        line.is_name = moves.finite() && name.size() <= 2 * line.text.size();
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

  [[nodiscard]] MoveSet game(u64 index) const override {
    return parse_game(lines_[index].text, {.source = Grammar::Source::kFile});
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
  ParameterGames(std::string_view game, std::string_view ranges,
                 const std::function<bool(std::string_view)>& is_taken)
      : text_(game) {
    std::vector<u64> values;
    try {
      for (auto& [name, range] : parse_definitions(ranges))
        add_parameter(name, std::move(range), is_taken);
      add_runs(values);
    } catch (const BadExpression& error) {
      throw Refusal(fmt::format("`for` {} {}{}{}", in_quotes(ranges), error.what(),
                                values.empty() ? "" : ", at ", describe(values)),
                    ranges_.empty() ? "write a=1..30,b=a+1..30" : "");
    }
    if (count == 0)
      throw Refusal("the ranges of `for` leave no game", "put the smaller end of each first");
    const char* reading = try_members() ? "\nreading 2" : "";
    description =
        fmt::format("{} for {}", in_quotes(game),
                    Checksum::of(stored_spelling(fmt::format("{}\n{}{}", game, ranges, reading))));
  }

  [[nodiscard]] std::vector<u64> parameters(u64 index) const override {
    const auto run =
        static_cast<std::size_t>(std::ranges::upper_bound(starts_, index) - starts_.begin() - 1);
    const auto first = std::span(firsts_).subspan(run * ranges_.size(), ranges_.size());
    std::vector<u64> values(first.begin(), first.end());
    values.back() += index - starts_[run];
    return values;
  }

  [[nodiscard]] MoveSet game(u64 index) const override {
    bool uses_parameter = false;
    return member(index, uses_parameter);
  }

  [[nodiscard]] std::string place(u64 index) const override {
    return "at " + describe(parameters(index));
  }

 private:
  [[nodiscard]] std::string describe(std::span<const u64> values) const {
    std::vector<std::string> each;
    each.reserve(values.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      each.push_back(fmt::format("{} = {}", parameter_names[i], values[i]));
    return fmt::format("{}", fmt::join(each, ", "));
  }

  [[nodiscard]] std::optional<u64> value_of(const std::string& name,
                                            std::span<const u64> values) const {
    const auto place = static_cast<std::size_t>(std::ranges::find(parameter_names, name) -
                                                parameter_names.begin());
    return place < values.size() ? std::optional(values[place]) : std::nullopt;
  }

  MoveSet member(u64 index, bool& uses_parameter) const {
    const std::vector<u64> values = parameters(index);
    return parse_game(text_, {.parameter = [&](const std::string& name) {
                        uses_parameter = uses_parameter || value_of(name, values);
                        return value_of(name, values);
                      }});
  }

  void add_parameter(const std::string& name, Entry range,
                     const std::function<bool(std::string_view)>& is_taken) {
    if (name != lower_case(name) || name.find('_') < name.size())
      throw BadExpression("has a name that is not letters in lower case and digits");
    // 2e+1 and 2e1 are numbers, and a summary has the keys count and run.
    const bool is_exponent = name[0] == 'e' && (name.size() == 1 || is_digit(name[1]));
    if (is_exponent || is_among(name, "count run") || is_taken(name) ||
        means_something_in_a_game(name) || std::ranges::count(parameter_names, name) > 0) {
      throw Refusal(fmt::format("the parameter {} has a name that means something else", name),
                    "choose another");
    }
    if (ranges_.size() == kMostParameters) throw Refusal("`for` has at most 8 parameters");
    if (range.last.empty()) range.last = range.first;
    ranges_.push_back(std::move(range));
    parameter_names.push_back(name);
  }

  [[nodiscard]] mpz_class end_of(const Expression& end, std::span<const u64> values) const {
    return evaluate(
        end, row_arithmetic([&](const std::string& name) {
          if (const auto value = value_of(name, values)) return mpz_class(*value);
          throw BadExpression(fmt::format("has {}, which is no earlier parameter", name));
        }));
  }

  // A *run* is the games that differ only in the last parameter.
  void add_runs(
      std::vector<u64>& values) {  // NOLINT(misc-no-recursion): a level for each parameter
    const auto& [from, to] = ranges_[values.size()];
    const mpz_class first = end_of(from, values);
    const mpz_class last = end_of(to, values);
    if (first > last) return;
    if (first < 0 || last > kMaxU64 / 2)
      throw BadExpression("leaves the range of a parameter, 0..2^63-1");
    const u64 length = mpz_class(last - first + 1).get_ui();
    values.push_back(first.get_ui());
    if (values.size() == ranges_.size()) {
      if (length > kMaxU64 / 2 - count) throw Refusal("`for` gives more than 2^63 games");
      starts_.push_back(std::exchange(count, count + length));
      firsts_.insert(firsts_.end(), values.begin(), values.end());
    } else {
      if ((outer_ += std::min<u64>(length, kMostListed + 1)) > kMostListed)
        throw Refusal("the parameters before the last have more than 2^22 combinations",
                      "put the longest range last");
      for (u64 i = 0; i < length; ++i, ++values.back()) add_runs(values);
    }
    values.pop_back();
  }

  // Finds the number of heaps from a good member, since `where` may drop the bad ones. Returns
  // whether stored jobs can have the same text for other games: they let every variable start at 1,
  // and have two moves for 2(a+1).
  bool try_members() {
    constexpr u64 kTries = 64;
    bool uses_parameter = false;
    std::optional<MoveSet> good;
    for (u64 i = 0; !good; ++i) {
      const u64 index = low_word(u128{count - 1} * (kTries - i) / kTries);
      try {
        good = member(index, uses_parameter);
      } catch (const Refusal& refusal) {
        if (i == kTries) throw Refusal(place(index) + ": " + refusal.what());
      }
    }
    if (!uses_parameter)
      throw Refusal(
          fmt::format("the game {} has none of the parameters of `for`", in_quotes(text_)));
    heaps = good->dimensions;
    if (good->has_variable_from_zero || has_product_with_parenthesis(text_)) return true;
    try {
      return game(0).has_variable_from_zero;
    } catch (const Refusal&) {
      return false;
    }
  }

  std::string text_;
  std::vector<Entry> ranges_;
  std::vector<u64> starts_;  // the index of each run's first game
  std::vector<u64> firsts_;  // its parameters
  u64 outer_ = 0;
};

}  // namespace

std::unique_ptr<GameFamily> games_of_file(const std::string& path) {
  return std::make_unique<GameFile>(path);
}

std::unique_ptr<GameFamily> games_with_parameters(
    std::string_view game, std::string_view ranges,
    const std::function<bool(std::string_view)>& is_taken) {
  return std::make_unique<ParameterGames>(game, ranges, is_taken);
}

}  // namespace nimbit
