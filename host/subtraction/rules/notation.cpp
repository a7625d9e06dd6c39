#include "host/subtraction/rules/notation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/base/expression.hpp"
#include "host/base/numbers.hpp"
#include "host/io/fields.hpp"
#include "host/subtraction/rules/families.hpp"
#include "host/subtraction/rules/list_syntax.hpp"
#include "host/subtraction/rules/move_file.hpp"

namespace nimbit {
namespace {

[[noreturn]] void refuse_word(std::string_view game, std::string_view word, bool others_known) {
  if (is_listed(word, kOtherGameNames)) {
    refuse_game(game, fmt::format("names {}, which is not a subtraction game{}", word,
                                  others_known ? ", and cannot be mixed with other moves"
                                               : "; this command takes only those"));
  }
  refuse_game(game, fmt::format("is not a list of moves; write one as 1,3,4 or \"(2,1) (k,0)\" or "
                                "@FILE, or name one of {}{}{}",
                                kSubtractionGameNames, others_known ? ", " : "",
                                others_known ? kOtherGameNames : ""));
}

// Whether the word looks like the code of an octal game, such as 0.77 or .07.
bool is_octal_code(std::string_view word) {
  const auto halves = split(word, ".");
  return halves.size() == 2 && (halves[0].empty() || halves[0] == "0" || halves[0] == "4") &&
         halves[1].find_first_not_of("01234567") == std::string_view::npos &&
         halves[1].find_first_not_of('0') != std::string_view::npos;
}

// Warns of a list such as 1,024 or 100,500, which is read as two moves but may mean one.
void warn_of_thousands(std::string_view game, std::string_view list, const Warn& warn) {
  for (const std::string_view word : split(list, " ()")) {
    const auto groups = split(word, ",");
    const auto is_padded = [](std::string_view group) {
      return group.size() == 3 && group[0] == '0' && is_integer(group);
    };
    if (std::ranges::none_of(std::span(groups).subspan(1), is_padded) &&
        (word != list || !may_be_thousands(groups))) {
      continue;
    }
    return warn(fmt::format(
        "in the game {}, each comma separates two numbers; if it marks thousands, leave it out",
        in_quotes(game)));
  }
}

void add_moves(MoveSet& game, const MoveSet& more) {
  game.moves.insert(game.moves.end(), more.moves.begin(), more.moves.end());
  game.families.insert(game.families.end(), more.families.begin(), more.families.end());
  game.general.insert(game.general.end(), more.general.begin(), more.general.end());
  game.primes = game.primes || more.primes;
  game.unlisted = game.unlisted || more.unlisted;
}

// The entries of a move or a family, of which some may be ranges.
class Entries {
 public:
  Entries(std::string_view game, std::string_view written) : written_(written), game_(game) {
    const std::size_t colon = written.find(':');
    texts_ = split_expressions(written.substr(0, colon));
    if (colon != std::string_view::npos)
      condition_ =
          fmt::format("({})", fmt::join(split_expressions(written.substr(colon + 1)), ")&&("));
    if (texts_.empty() || std::ranges::count(texts_, "") > 0)
      refuse_game(game, "has an empty entry; remove the spare comma");
    if (texts_.size() > kMaxDimensions)
      refuse_game(game,
                  fmt::format("has {} dimensions; the limit is {}", texts_.size(), kMaxDimensions));
    is_family_ = !condition_.empty() || has_variable(written);
    for (const std::string_view text : texts_) read(text);
  }

  [[nodiscard]] MoveSet moves(const Warn& warn) const {
    MoveSet all{texts_.size(), {}};
    for (u64 choice = 0; choice < choices_; ++choice) {
      Point move{};
      for (u64 axis = 0, rest = choice; axis < ranges_.size(); rest /= length(ranges_[axis++]))
        move[axis] = ranges_[axis].first + rest % length(ranges_[axis]);
      if (is_family_) {
        add_moves(all, family_at(move, warn));
      } else if (move == Point{}) {
        refuse_game(game_, "has the zero move, with which play need not end; remove it");
      } else {
        all.moves.push_back(move);
      }
    }
    return all;
  }

 private:
  static u64 length(Range range) { return range.last - range.first + 1; }

  void read(std::string_view text) {
    if (text.starts_with('(') && split_expressions(text.substr(1, text.size() - 2)).size() > 1 &&
        text.ends_with(')') && text.find('(', 1) == std::string_view::npos)
      refuse_game(game_, "has parentheses around its vectors; leave them out");
    if (text.starts_with('-') && !has_variable(text))
      refuse_game(game_,
                  "has a negative entry, which only a lattice game may; this needs moves that only "
                  "subtract");
    const Range range = has_variable(text) && !is_range(text)
                            ? Range{0, 0}
                            : parse_exact_range(text, "the move's entry", {});
    if (range.last - range.first >= (is_family_ ? 1 << 10 : 1 << 20) / choices_)
      refuse_game(
          game_,
          "has ranges past the limit of 2^20 moves, or 2^10 families; write them as (k : k<=N)");
    choices_ *= length(range);
    ranges_.push_back(range);
  }

  [[nodiscard]] MoveSet family_at(const Point& numbers, const Warn& warn) const {
    std::vector<std::string> entries(texts_.begin(), texts_.end());
    for (std::size_t axis = 0; axis < entries.size(); ++axis) {
      if (!has_variable(entries[axis])) entries[axis] = std::to_string(numbers[axis]);
    }
    return parse_family(written_, std::vector<std::string_view>(entries.begin(), entries.end()),
                        condition_, warn);
  }

  std::string_view written_;
  std::string_view game_;
  std::vector<std::string_view> texts_;
  std::string condition_;
  bool is_family_ = false;
  std::vector<Range> ranges_;  // 0..0 for an entry with a variable
  u64 choices_ = 1;
};

// Parses one item of a list: a game's name, a family, or moves.
MoveSet parse_item(std::string_view game, std::string_view written, const Warn& warn,
                   bool others_known) {
  if (auto named = named_game(written)) return *std::move(named);
  if (!is_arithmetic(written)) refuse_word(game, written, others_known);
  if (others_known && is_octal_code(written))
    refuse_game(game,
                fmt::format("has a decimal point; for the octal game, write octal:{}", written));
  return Entries(game, written).moves(warn);
}

MoveSet parse_list(std::string_view text, const Warn& warn, bool others_known) {
  const std::string list = bare_list(text);
  MoveSet game;
  std::string spelling;
  for (const std::string_view written : split_moves(text, list)) {
    const MoveSet item = parse_item(text, written, warn, others_known);
    if (game.dimensions != 0 && item.dimensions != game.dimensions) {
      refuse_game(
          text, fmt::format("mixes dimensions: ({}) has {}, and the move before it {}",
                            fmt::join(split(written, ","), ","), item.dimensions, game.dimensions));
    }
    game.dimensions = item.dimensions;
    add_moves(game, item);
    const bool is_enclosed = written.find(',') != std::string_view::npos ||
                             (written.find(':') != std::string_view::npos && has_variable(written));
    spelling += is_enclosed ? fmt::format("({}),", written) : fmt::format("{},", written);
  }
  if (game.finite() && game.moves.empty())
    refuse_game(text, "has no move that meets its condition");
  if (!game.finite())
    std::ranges::copy_if(spelling.substr(0, spelling.size() - 1), std::back_inserter(game.text),
                         [](char symbol) { return symbol > ' '; });
  warn_of_thousands(text, list, warn);
  return game;
}

}  // namespace

MoveSet parse_game(std::string_view text, const Warn& warn, bool others_known) {
  constexpr std::string_view kTerms = "terms:";
  MoveSet game;
  if (text.starts_with('@')) {
    game = read_move_file(std::string(text.substr(1)), warn);
  } else if (text.starts_with(kTerms)) {
    game = read_terms_file(std::string(text.substr(kTerms.size())), warn);
  } else {
    game = parse_list(text, warn, others_known);
  }
  game.sort_moves();
  return game;
}

LongPoint parse_long_box(std::string_view text, std::size_t dimensions, const mpz_class& longest) {
  LongPoint sizes = parse_sizes(text, "`size`", longest);
  if (sizes.size() == 1) sizes.assign(dimensions, mpz_class(sizes[0]));
  if (sizes.size() != dimensions) {
    throw Refusal(fmt::format("`size` {} has {} dimensions, and the game has {}", in_quotes(text),
                              sizes.size(), dimensions),
                  "give one side for each heap");
  }
  return sizes;
}

}  // namespace nimbit
