// The words for infinite move sets: families in the variables i, j, k and l, and names.
#pragma once

#include <span>
#include <string_view>

#include "host/base/parser.hpp"
#include "host/games/rules/move_set.hpp"

namespace nimbit {

inline constexpr std::string_view kSubtractionGameNames =
    "squares, cubes, triangular, primes, fibonacci, factorials, powers:B, wythoff, nim:D";

// The named games that are not subtraction games.
inline constexpr std::string_view kOtherGameNames =
    "mark:T, octal:CODE, kayles, dawson-chess, dawson-kayles, grundy, fink";

// Whether the name begins a name in such a list, as nim begins nim:D.
bool is_listed(std::string_view name, std::string_view names);

// The first value, 0 or 1, of each of these variables. `comparisons` are those of a condition, one
// after another, and have no other names. Throws BadExpression if they leave a start unclear.
std::array<i128, GeneralFamily::kMostVariables> starts_of(const std::string& variables,
                                                          ExpressionView comparisons);

// The moves with these entries, such as 3k+1 and k*l, that meet the condition, which may be empty.
// A family that is a polynomial in one variable, but for a few first moves, becomes a Family. A bad
// member is a Refusal, which quotes `text`, and any other fault a BadExpression.
MoveSet family_of(const std::string& text, std::span<const Expression> entries,
                  const Expression& condition);

// The game of an item whose word is in kSubtractionGameNames. Throws BadExpression.
MoveSet named_game(const Item& item);

}  // namespace nimbit
