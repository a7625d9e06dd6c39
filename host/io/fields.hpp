// Cuts a line of a hand-made or spreadsheet-made file into its fields.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nimbit {

// The line without its # comment and outer spaces. A spreadsheet's "sep=;" counts as a comment.
std::string_view without_comment(std::string_view line);

// The text without one pair of parentheses, square brackets or braces around it.
std::string_view without_brackets(std::string_view text);

// Semicolons separate the fields if there are any, else commas, else spaces and tabs. Quotes and
// the empty fields at the end of a spreadsheet's row are dropped.
void split_fields(std::string_view line, std::vector<std::string_view>& fields);

// Digits, perhaps after a sign.
bool is_integer(std::string_view field);

// Whether the fields are plainly a title or the names of columns, and not damaged numbers.
bool is_heading(std::span<const std::string_view> fields);

// Whether two names of columns plainly stand in the wrong order, as in "y,x", "heap2,heap1" or
// "a(n),n".
bool has_swapped_axes(std::span<const std::string> names);

// Whether the fields may be one number in groups of three digits, as in "100,500".
bool may_be_thousands(std::span<const std::string_view> fields);

// The digits of a whole number that a program printed as a float, such as "1.20e+01". None for any
// other text. A Refusal that begins with `place` if the printing may have rounded the number.
std::optional<std::string> digits_of_float(std::string_view field, const std::string& place);

// The A-numbers in the text, in order. That of "b137605.txt" is "A137605".
std::vector<std::string> find_a_numbers(std::string_view text);

// The first A-number in the last part of a path; empty if there is none.
std::string a_number_in_name(const std::string& path);

}  // namespace nimbit
