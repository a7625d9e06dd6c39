// The words for infinite move sets: polynomials in k, and names.
#pragma once

#include <optional>
#include <string_view>

#include "host/games/move_set.hpp"

namespace nimbit {

inline constexpr std::string_view kGameNames =
    "squares, cubes, triangular, primes, fibonacci, factorials, powers:B, wythoff, nim:D, "
    "mark:T, octal:CODE, kayles, dawson-chess, dawson-kayles, grundy, fink";

// Such as "3k+1" or "2*k^2", or a number alone. Bad text is a Refusal.
Polynomial parse_polynomial(std::string_view text);

// None if the word names no subtraction game.
std::optional<MoveSet> named_game(std::string_view word);

}  // namespace nimbit
