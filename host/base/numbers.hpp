// Numbers, ranges and sizes as users write them: 1e6, 2.5e9, 10^12+10^6, 2^63-1, 1_000_000.
// A number is an expression without names (parser.hpp). Bad text is a Refusal that begins with
// `what`.
#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/integers.hpp"
#include "kernels/base/window.hpp"

namespace nimbit {

struct Limits {
  u64 least = 0;
  u64 most = kMaxU64;
};

u64 parse_number(std::string_view text, std::string_view what, Limits limits = {});

// A list such as "5,9,11" or "[5, 9, 11]", in its order.
std::vector<u64> parse_numbers(std::string_view text, std::string_view what, Limits limits);

// None unless all of the text is one number that fits the type, in std::from_chars's notation.
template <class Number>
std::optional<Number> plain_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// The digits of a whole number that a program printed as a float, such as "1.20e+01". None for any
// other text. Throws BadExpression if the printing may have rounded the number.
std::optional<std::string> digits_of_float(std::string_view text);

// A positive time, which may have a fraction.
double parse_seconds(std::string_view text, std::string_view what);

struct Range {
  u64 first;
  u64 last;

  [[nodiscard]] u64 count() const { return last - first + 1; }
  [[nodiscard]] Window window() const { return {first, count()}; }
};

// "A..B", or "B" for limits.least..B.
Range parse_range(std::string_view text, std::string_view what, Limits limits);

inline bool is_range(std::string_view text) { return text.find("..") != std::string_view::npos; }

// "A..B", or "B" for B..B.
inline Range parse_exact_range(std::string_view text, std::string_view what, Limits limits) {
  const Range range = parse_range(text, what, limits);
  return {is_range(text) ? range.first : range.last, range.last};
}

// Returns the place of the text among the names.
std::size_t parse_choice(std::string_view text, std::string_view what,
                         std::span<const std::string_view> names);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
inline bool is_digit(char symbol) { return symbol >= '0' && symbol <= '9'; }
inline bool is_letter(char symbol) { return (symbol | ' ') >= 'a' && (symbol | ' ') <= 'z'; }
inline bool is_space(char symbol) {
  return symbol == ' ' || symbol == '\t' || symbol == '\r' || symbol == '\n';
}
inline bool has_leading_zero(std::string_view text) {
  return text.size() > 1 && text[0] == '0' && is_digit(text[1]);
}
bool has_digit(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
bool is_among(std::string_view word, std::string_view words);  // which are separated by spaces

// Cuts the text at the separators that stand outside parentheses and quotes, and trims each part.
void split_outside(std::string_view text, char separator, std::vector<std::string_view>& parts);

// The texts of the expressions in a list with commas.
std::vector<std::string_view> split_expressions(std::string_view list);

// The text as a one-line message can show it: quoted, shortened, and free of control characters.
std::string in_quotes(std::string_view text);

// The text, or for a message its start and "...".
std::string abridged(std::string_view text, std::size_t longest = 200);

}  // namespace nimbit
