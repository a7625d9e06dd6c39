// Cuts the text of a game into the texts of its moves. `game` is always that text as the user gave
// it, for messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nimbit {

// `problem` continues a sentence about the game.
[[noreturn]] void refuse_game(std::string_view game, std::string_view problem);

// A list as pasted from Python or a paper, rewritten with braces, parentheses and ASCII.
std::string plain_game_text(std::string_view text);

// The same in lower case, without the braces, and without spaces around operators.
std::string bare_list(std::string_view game);

// The text of each move or family in a bare list, without its parentheses.
std::vector<std::string_view> split_moves(std::string_view game, std::string_view rest);

// Whether the text has i, j, k or l as a word.
bool has_variable(std::string_view text);

// Whether it has only numbers, operators, variables and functions, and so names no game.
bool is_arithmetic(std::string_view text);

}  // namespace nimbit
