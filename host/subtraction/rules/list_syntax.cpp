#include "host/subtraction/rules/list_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/base/errors.hpp"
#include "host/base/expression.hpp"
#include "host/base/numbers.hpp"
#include "host/io/line_reader.hpp"

namespace nimbit {
namespace {

constexpr std::string_view kFunctions = "gcd lcm min max abs isqrt isprime";
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view kOperators = "+-*/%^:.<>=!&|";

// The runs of letters.
std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t first = 0, end = 0;
       (first = text.find_first_of(kLetters, end)) != std::string_view::npos;) {
    end = std::min(text.find_first_not_of(kLetters, first), text.size());
    words.push_back(text.substr(first, end - first));
  }
  return words;
}

// The place after the parenthesis that closes the one at `open`.
std::size_t past_group(std::string_view game, std::string_view text, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < text.size() && text[open] == '('; ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  refuse_game(game, "has unmatched parentheses; write vectors as \"(2,1) (1,3)\"");
}

// A group in parentheses belongs to the first move if an operator or a function joins it to that.
std::size_t length_of_move(std::string_view game, std::string_view text) {
  for (std::size_t end = 0;;) {
    end = std::min(text.find_first_of(", \t\r\n()", end), text.size());
    if (end == text.size() || (text[end] != '(' && text[end] != ')')) return end;
    const std::size_t word = text.substr(0, end).find_last_not_of(kLetters) + 1;
    const bool is_joined = end == 0 || kOperators.find(text[end - 1]) != std::string_view::npos ||
                           is_among(text.substr(word, end - word), kFunctions);
    if (!is_joined && text[end] == '(') return end;
    end = past_group(game, text, end);
    if (end == text.size() || kOperators.find(text[end]) == std::string_view::npos) return end;
  }
}

// The text in lower case, without the spaces around operators, which would separate moves. A minus
// counts only with a space on both sides, since it may begin a negative entry.
std::string tidy(std::string_view text) {
  constexpr std::string_view kJoining = "+*/%^:<>=!&|";
  std::string tidied;
  for (const char symbol : lower_case(text)) {
    const bool after_operator =
        !tidied.empty() && kJoining.find(tidied.back()) != std::string_view::npos;
    if (symbol == ' ' && after_operator) continue;
    while (kJoining.find(symbol) != std::string_view::npos && tidied.ends_with(' '))
      tidied.pop_back();
    tidied.push_back(symbol);
  }
  return replace_all(replace_all(std::move(tidied), " - ", "-"), " .. ", "..");
}

}  // namespace

void refuse_game(std::string_view game, std::string_view problem) {
  throw Refusal(fmt::format("the game {} {}", in_quotes(game), problem));
}

std::string plain_game_text(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kForms{{{"\\{", "{"},
                                                                                 {"\\}", "}"},
                                                                                 {"$", ""},
                                                                                 {"\u2013", "-"},
                                                                                 {"\u2010", "-"},
                                                                                 {"\u2264", "<="},
                                                                                 {"\u2265", ">="},
                                                                                 {"\u2260", "!="}}};
  std::string plain = plain_text(text);
  for (const auto& [from, to] : kForms) plain = replace_all(std::move(plain), from, to);
  // The name of the set, as in S = {1,3,4}.
  const std::size_t open = plain.find_first_of("{[");
  const bool is_named =
      open != std::string::npos && trim(std::string_view(plain).substr(0, open)).ends_with('=');
  plain = std::string(trim(std::string_view(plain).substr(is_named ? open : 0)));
  // The outer brackets of a list are braces, and the inner ones parentheses.
  if (plain.starts_with('[') && plain.ends_with(']') &&
      plain.find_first_of("[]", 1) == std::min(plain.find('[', 1), plain.size() - 1))
    plain = '{' + plain.substr(1, plain.size() - 2) + '}';
  return replace_all(replace_all(std::move(plain), "[", "("), "]", ")");
}

std::string bare_list(std::string_view game) {
  const std::string tidied = tidy(plain_game_text(game));
  std::string_view list = trim(tidied);
  if (list.starts_with('{') != list.ends_with('}')) refuse_game(game, "has an unmatched brace");
  if (list.starts_with('{')) list = trim(list.substr(1, list.size() - 2));
  if (list.empty()) refuse_game(game, "is empty; list its moves, as in 1,3,4");
  return std::string(list);
}

std::vector<std::string_view> split_moves(std::string_view game, std::string_view rest) {
  std::vector<std::string_view> moves;
  const bool is_family = has_variable(rest);
  bool commas = false;
  bool spaces = false;
  bool bare = false;
  while (!rest.empty()) {
    const std::size_t end = length_of_move(game, rest);
    const bool vector = rest.front() == '(' && past_group(game, rest, 0) == end;
    moves.push_back(vector ? rest.substr(1, end - 2) : rest.substr(0, end));
    bare = bare || !vector;
    rest = rest.substr(end);
    // Otherwise k(k+1) would pass for the two families k and k+1.
    const bool touches = !rest.empty() && rest.find_first_of(", \t\r\n)") != 0;
    if (touches && is_family && split_expressions(moves.back()).size() <= 1) {
      refuse_game(game, "has a product in parentheses; write it with *, or multiply it out");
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
    refuse_game(game,
                "mixes commas and spaces; write one heap as 1,3,4 and vectors as \"(2,1) (1,3)\"");
  }
  return moves;
}

bool has_variable(std::string_view text) {
  return std::ranges::any_of(words_of(text),
                             [](std::string_view word) { return is_among(word, "i j k l"); });
}

bool is_arithmetic(std::string_view text) {
  const auto is_known = [](std::string_view word) {
    return is_among(word, "e i j k l") || is_among(word, kFunctions);
  };
  const auto is_foreign = [](char symbol) {
    return !is_digit(symbol) && kLetters.find(symbol) == std::string_view::npos &&
           kOperators.find(symbol) == std::string_view::npos &&
           std::string_view("()_, \t\r\n").find(symbol) == std::string_view::npos;
  };
  return std::ranges::none_of(text, is_foreign) && std::ranges::all_of(words_of(text), is_known);
}

}  // namespace nimbit
