// Families whose games the user writes: one game with parameters, or a file of games.
#include <fmt/ranges.h>

#include "host/base/expression.hpp"
#include "host/io/checksum.hpp"
#include "host/io/fields.hpp"
#include "host/io/line_reader.hpp"
#include "host/rows/formulas.hpp"
#include "host/subtraction/rules/families.hpp"
#include "host/subtraction/rules/list_syntax.hpp"
#include "host/subtraction/rules/notation.hpp"
#include "host/survey/family.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kMostListed = 1 << 22;
constexpr std::size_t kMostParameters = 8;

bool is_lower(char symbol) { return symbol >= 'a' && symbol <= 'z'; }

class GameFile final : public GameFamily {
 public:
  GameFile(const std::string& path, const Warn& warn) {
    LineReader lines(path, path);
    name_ = lines.name();
    Checksum checksum;
    while (const auto line = lines.next()) {
      std::string_view text = without_comment(*line);
      // A spreadsheet pads short rows with commas. It, or Python, may put each game in quotes.
      text = text.substr(0, text.find_last_not_of(",; \t") + 1);
      if (text.size() > 1 && text.find_first_of("\"'") == 0 && text.back() == text[0])
        text = text.substr(1, text.size() - 2);
      if (text.empty()) continue;
      if (games_.size() == kMostListed)
        throw Refusal(name_ + " has more than 2^22 games", "split it");
      try {
        const Warn warn_here = [&](const std::string& warning) {
          warn(lines.place() + ": " + warning);
        };
        games_.push_back({parse_game(text, warn_here), lines.number()});
      } catch (const Refusal& refusal) {
        throw Refusal(lines.place() + ": " + refusal.what());
      }
      checksum.add(name_of(games_.back().first) + '\n');
    }
    if (games_.empty()) throw Refusal(name_ + " holds no game", "write one on each line");
    count = games_.size();
    heaps = games_[0].first.dimensions;
    description = fmt::format("games:{}:{}", count, checksum.text());
  }

  [[nodiscard]] MoveSet game(u64 index) const override { return games_[index].first; }
  [[nodiscard]] std::string place(u64 index) const override {
    return fmt::format("{}, line {}", name_, games_[index].second);
  }

 private:
  std::string name_;
  std::vector<std::pair<MoveSet, u64>> games_;  // with their lines
};

// A member's text is the game's, with numbers in the place of the parameters.
class ParameterGames final : public GameFamily {
 public:
  ParameterGames(std::string_view game, std::string_view ranges,
                 const std::function<bool(std::string_view)>& is_taken) {
    const std::string plain_ranges = plain_text(ranges);
    for (const std::string_view item : split_expressions(plain_ranges))
      add_parameter(item, is_taken);
    cut_into_pieces(lower_case(plain_game_text(game)));
    std::vector<u64> values;
    add_runs(values);
    if (count == 0)
      throw Refusal("the ranges of `for` leave no game", "put the smaller end of each first");
    find_heaps();
    description = fmt::format("{} for {}", in_quotes(game),
                              Checksum::of(fmt::format("{}\n{}", game, ranges)));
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
    const std::vector<u64> values = parameters(index);
    std::string text = pieces_[0];
    for (std::size_t i = 0; i < uses_.size(); ++i)
      text += std::to_string(values[uses_[i]]) + pieces_[i + 1];
    return parse_game(text);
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

  void add_parameter(std::string_view item, const std::function<bool(std::string_view)>& is_taken) {
    const std::size_t equals = item.find('=');
    const std::string name(trim(item.substr(0, equals)));
    if (equals == std::string_view::npos || name.empty() || !is_lower(name[0]) ||
        !std::ranges::all_of(name,
                             [](char symbol) { return is_lower(symbol) || is_digit(symbol); })) {
      throw Refusal(
          fmt::format("`for` {} is not a name in lower case with a range", in_quotes(item)),
          "write a=1..30,b=a+1..30");
    }
    if (is_taken(name) || is_among(name, "i j k l gcd lcm min max abs isqrt isprime") ||
        is_listed(name, kSubtractionGameNames) || std::ranges::count(parameter_names, name) > 0) {
      throw Refusal(fmt::format("the parameter {} has a name that means something else", name),
                    "choose another");
    }
    if (ranges_.size() == kMostParameters) throw Refusal("`for` has at most 8 parameters");
    const std::string_view range = item.substr(equals + 1);
    const std::size_t dots = range.find("..");
    ranges_.emplace_back(RowExpression(range.substr(0, dots), "`for`"),
                         RowExpression(is_range(range) ? range.substr(dots + 2) : range, "`for`"));
    parameter_names.push_back(name);
  }

  // In 3a, the number gets the * that was left out. The e of 1e6 is no name.
  void cut_into_pieces(std::string_view game) {
    pieces_.emplace_back();
    for (std::size_t at = 0, end = 0; at < game.size(); at = end) {
      const bool follows_digit = at > 0 && is_digit(game[at - 1]);
      const bool is_exponent =
          follows_digit && game[at] == 'e' && at + 1 < game.size() && is_digit(game[at + 1]);
      for (end = at + 1; is_lower(game[at]) && !is_exponent && end < game.size() &&
                         (is_lower(game[end]) || is_digit(game[end]));)
        ++end;
      const auto parameter = std::ranges::find(parameter_names, game.substr(at, end - at));
      if (parameter == parameter_names.end() || is_exponent) {
        pieces_.back() += game.substr(at, end - at);
        continue;
      }
      if (follows_digit) pieces_.back() += '*';
      uses_.push_back(static_cast<std::size_t>(parameter - parameter_names.begin()));
      pieces_.emplace_back();
    }
    if (uses_.empty())
      throw Refusal(
          fmt::format("the game {} has none of the parameters of `for`", in_quotes(game)));
  }

  [[nodiscard]] mpz_class end_of(const RowExpression& end, std::span<const u64> values) const {
    try {
      return evaluate(end.nodes(), row_arithmetic([&](const std::string& name) {
                        const auto place = static_cast<std::size_t>(
                            std::ranges::find(parameter_names, name) - parameter_names.begin());
                        if (place >= values.size())
                          end.refuse(fmt::format("has {}, which is no earlier parameter", name));
                        return mpz_class(values[place]);
                      }));
    } catch (const BadExpression& error) {
      end.refuse(
          fmt::format("{}{}{}", error.what(), values.empty() ? "" : ", at ", describe(values)));
    }
  }

  // A *run* is the games that differ only in the last parameter.
  void add_runs(
      std::vector<u64>& values) {  // NOLINT(misc-no-recursion): a level for each parameter
    const auto& [from, to] = ranges_[values.size()];
    const mpz_class first = end_of(from, values);
    const mpz_class last = end_of(to, values);
    if (first > last) return;
    if (first < 0 || last > kMaxU64 / 2)
      (first < 0 ? from : to).refuse("leaves the range of a parameter, 0..2^63-1");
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

  // The first members may be bad ones that `where` drops.
  void find_heaps() {
    constexpr u64 kTries = 64;
    for (u64 i = 0;; ++i) {
      const u64 index = low_word(u128{count - 1} * (kTries - i) / kTries);
      try {
        heaps = game(index).dimensions;
        return;
      } catch (const Refusal& refusal) {
        if (i == kTries) throw Refusal(place(index) + ": " + refusal.what());
      }
    }
  }

  std::vector<std::pair<RowExpression, RowExpression>> ranges_;
  std::vector<std::string> pieces_;  // of the text, around the uses
  std::vector<std::size_t> uses_;    // of parameters
  std::vector<u64> starts_;          // the index of each run's first game
  std::vector<u64> firsts_;          // its parameters
  u64 outer_ = 0;
};

}  // namespace

std::unique_ptr<GameFamily> games_of_file(const std::string& path, const Warn& warn) {
  return std::make_unique<GameFile>(path, warn);
}

std::unique_ptr<GameFamily> games_with_parameters(
    std::string_view game, std::string_view ranges,
    const std::function<bool(std::string_view)>& is_taken) {
  return std::make_unique<ParameterGames>(game, ranges, is_taken);
}

}  // namespace nimbit
