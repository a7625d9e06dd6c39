// The words for infinite move sets: families in the variables i, j, k and l, and names.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "host/base/errors.hpp"
#include "host/subtraction/rules/move_set.hpp"

namespace nimbit {

inline constexpr std::string_view kSubtractionGameNames =
    "squares, cubes, triangular, primes, fibonacci, factorials, powers:B, wythoff, nim:D";

// The named games that are not subtraction games.
inline constexpr std::string_view kOtherGameNames =
    "mark:T, octal:CODE, kayles, dawson-chess, dawson-kayles, grundy, fink";

// Whether the word, up to any colon, is in one of these two lists.
bool is_listed(std::string_view word, std::string_view names);

// Whether some word of the text names a game, or the text is a family such as "k" or "k,k".
bool mentions_a_game(std::string_view text);

// The moves with these entries, such as "3k+1" and "k*l", that meet the condition, which may be
// empty. A family that is a polynomial in one variable, but for a few first moves, is given as
// that. Bad text is a Refusal, which quotes `written`.
MoveSet parse_family(std::string_view written, std::span<const std::string_view> entries,
                     const std::string& condition, const Warn& warn);

// None if the word names no subtraction game.
std::optional<MoveSet> named_game(std::string_view word);

}  // namespace nimbit
