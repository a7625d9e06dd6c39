#include "host/games/notation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/io/numbers.hpp"
#include "host/run/errors.hpp"

namespace nimbit {
namespace {

[[noreturn]] void refuse(std::string_view game, std::string_view problem) {
  throw Refusal(fmt::format("the game {} {}", in_quotes(game), problem));
}

// The text of each move, without its parentheses.
std::vector<std::string_view> split_moves(std::string_view game, std::string_view rest) {
  std::vector<std::string_view> moves;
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
    rest = trim(rest.substr(vector ? end + 1 : std::min(end, rest.size())));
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

}  // namespace

MoveSet parse_game(std::string_view text) {
  std::string_view list = trim(text);
  if (list.starts_with('{') != list.ends_with('}')) refuse(text, "has an unmatched brace");
  if (list.starts_with('{')) list = trim(list.substr(1, list.size() - 2));
  if (list.empty()) refuse(text, "is empty; list its moves, as in 1,3,4");
  if (list.find_first_not_of("0123456789eE.^*+-_(), \t\r\n") != std::string_view::npos) {
    refuse(text, "is not a list of moves; write one as 1,3,4 or \"(2,1) (1,3)\"");
  }
  MoveSet game;
  for (const std::string_view written : split_moves(text, list)) {
    const auto entries = split(written, ",");
    if (std::ranges::count(entries, "") > 0)
      refuse(text, "has an empty entry; remove the spare comma");
    if (entries.size() > kMaxDimensions) {
      refuse(text,
             fmt::format("has {} dimensions; the limit is {}", entries.size(), kMaxDimensions));
    }
    if (game.dimensions != 0 && entries.size() != game.dimensions) {
      refuse(text, fmt::format("mixes dimensions: ({}) has {}, and the move before it {}",
                               fmt::join(entries, ","), entries.size(), game.dimensions));
    }
    game.dimensions = entries.size();
    Point move{};
    for (std::size_t axis = 0; axis < entries.size(); ++axis) {
      if (entries[axis].starts_with('-')) refuse(text, "has a negative entry; moves only subtract");
      move[axis] = parse_number(entries[axis], "the move's entry");
    }
    if (move == Point{}) refuse(text, "has the zero move, with which play need not end; remove it");
    game.moves.push_back(move);
  }
  std::ranges::sort(game.moves);
  game.moves.erase(std::unique(game.moves.begin(), game.moves.end()), game.moves.end());
  return game;
}

std::vector<u64> parse_box(std::string_view text, std::size_t dimensions) {
  std::vector<u64> sizes = parse_sizes(text, "--size");
  if (sizes.size() == 1) sizes.assign(dimensions, u64{sizes[0]});
  if (sizes.size() != dimensions) {
    throw Refusal(
        fmt::format("--size {} has {} dimensions, and the game has {}; give one side for "
                    "each heap",
                    in_quotes(text), sizes.size(), dimensions));
  }
  return sizes;
}

}  // namespace nimbit
