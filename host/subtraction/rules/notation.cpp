#include "host/subtraction/rules/notation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/base/numbers.hpp"
#include "host/io/fields.hpp"
#include "host/subtraction/rules/families.hpp"
#include "host/subtraction/rules/move_file.hpp"

namespace nimbit {
namespace {

[[noreturn]] void refuse(std::string_view game, std::string_view problem) {
  throw Refusal(fmt::format("the game {} {}", in_quotes(game), problem));
}

// The text of each move, without its parentheses.
std::vector<std::string_view> split_moves(std::string_view game, std::string_view rest) {
  std::vector<std::string_view> moves;
  const bool has_k = rest.find('k') != std::string_view::npos;
  bool commas = false;
  bool spaces = false;
  bool bare = false;
  while (!rest.empty()) {
    const bool vector = rest.front() == '(';
    const std::size_t end = vector ? rest.find_first_of("()", 1) : rest.find_first_of(", \t\r\n()");
    if (vector ? end == std::string_view::npos || rest[end] != ')' : rest.front() == ')') {
      refuse(game, "has unmatched parentheses; write vectors as \"(2,1) (1,3)\"");
    }
    moves.push_back(vector ? rest.substr(1, end - 1) : rest.substr(0, end));
    bare = bare || !vector;
    rest = rest.substr(vector ? end + 1 : std::min(end, rest.size()));
    // Otherwise k(k+1) would pass for the two families k and k+1.
    const bool touches = !rest.empty() && rest.find_first_of(", \t\r\n)") != 0;
    if (touches && has_k && moves.back().find(',') == std::string_view::npos) {
      refuse(game, "has a product in parentheses; multiply it out, as in k^2+k");
    }
    rest = trim(rest);
    if (rest.starts_with(',')) {
      commas = true;
      rest = trim(rest.substr(1));
      if (rest.empty()) moves.emplace_back();
    } else if (!rest.empty()) {
      spaces = spaces || (!vector && rest.front() != '(');
    }
  }
  // "2,1 1,3" could be two vectors or four numbers.
  if (bare && commas && spaces) {
    refuse(game, "mixes commas and spaces; write one heap as 1,3,4 and vectors as \"(2,1) (1,3)\"");
  }
  return moves;
}

// The text in lower case, without the spaces around operators, which would separate moves.
std::string tidy(std::string_view text) {
  constexpr std::string_view kOperators = "+*^:";
  std::string tidied;
  for (const char symbol : lower_case(text)) {
    const bool after_operator =
        !tidied.empty() && kOperators.find(tidied.back()) != std::string_view::npos;
    if (symbol == ' ' && after_operator) continue;
    while (kOperators.find(symbol) != std::string_view::npos && tidied.ends_with(' '))
      tidied.pop_back();
    tidied.push_back(symbol);
  }
  return tidied;
}

[[noreturn]] void refuse_word(std::string_view game, std::string_view word, bool others_known) {
  if (is_listed(word, kOtherGameNames)) {
    refuse(game, fmt::format("names {}, which is not a subtraction game{}", word,
                             others_known ? ", and cannot be mixed with other moves"
                                          : "; this command takes only those"));
  }
  refuse(game, fmt::format("is not a list of moves; write one as 1,3,4 or \"(2,1) (k,0)\" or "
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

// Parses one item of a list: a game's name, a family or a single move.
MoveSet parse_item(std::string_view game, std::string_view written, const Warn& warn,
                   bool others_known) {
  if (auto named = named_game(written)) return *std::move(named);
  if (written.find_first_not_of("0123456789ek.^*+-_, \t\r\n") != std::string_view::npos)
    refuse_word(game, written, others_known);
  if (others_known && is_octal_code(written))
    refuse(game, fmt::format("has a decimal point; for the octal game, write octal:{}", written));
  const auto entries = split(written, ",");
  if (std::ranges::count(entries, "") > 0)
    refuse(game, "has an empty entry; remove the spare comma");
  if (entries.size() > kMaxDimensions) {
    refuse(game, fmt::format("has {} dimensions; the limit is {}", entries.size(), kMaxDimensions));
  }
  Family family;
  Point move{};
  bool varies = false;
  for (std::size_t axis = 0; axis < entries.size(); ++axis) {
    if (entries[axis].starts_with('-'))
      refuse(game,
             "has a negative entry, which only a lattice game may; this needs moves that only "
             "subtract");
    const Polynomial& entry = family.entries[axis] = parse_polynomial(entries[axis], warn);
    varies = varies || entry.size() > 1;
    if (!entry.empty()) move[axis] = entry[0];
  }
  if (varies) return {entries.size(), {}, {family}};
  if (move == Point{}) refuse(game, "has the zero move, with which play need not end; remove it");
  return {entries.size(), {move}};
}

MoveSet parse_list(std::string_view text, const Warn& warn, bool others_known) {
  const std::string tidied = tidy(text);
  std::string_view list = trim(tidied);
  if (list.starts_with('{') != list.ends_with('}')) refuse(text, "has an unmatched brace");
  if (list.starts_with('{')) list = trim(list.substr(1, list.size() - 2));
  if (list.empty()) refuse(text, "is empty; list its moves, as in 1,3,4");
  MoveSet game;
  for (const std::string_view written : split_moves(text, list)) {
    const MoveSet item = parse_item(text, written, warn, others_known);
    if (game.dimensions != 0 && item.dimensions != game.dimensions) {
      refuse(text,
             fmt::format("mixes dimensions: ({}) has {}, and the move before it {}",
                         fmt::join(split(written, ","), ","), item.dimensions, game.dimensions));
    }
    game.dimensions = item.dimensions;
    game.moves.insert(game.moves.end(), item.moves.begin(), item.moves.end());
    game.families.insert(game.families.end(), item.families.begin(), item.families.end());
    game.primes = game.primes || item.primes;
    game.unlisted = game.unlisted || item.unlisted;
  }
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
