// Cuts a line of a hand-made or spreadsheet-made file into its fields.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nimbit {

// The line without its # comment and outer spaces. A spreadsheet's "sep=;" counts as a comment.
std::string_view without_comment(std::string_view line);

// The text without one pair of characters around it, if that pair is among these: "()[]".
std::string_view without_pair(std::string_view text, std::string_view pairs);

// Cuts the line at the first of the `separators` that it has outside parentheses and quotes, and
// returns that separator, or 0 if there is none. The fields lose their quotes. A run of spaces or
// tabs is one separator.
char split_fields(std::string_view line, std::string_view separators,
                  std::vector<std::string_view>& fields);

// Digits, perhaps after a sign.
bool is_integer(std::string_view field);

// The A-numbers in the text, in order. That of "b137605.txt" is "A137605".
std::vector<std::string> find_a_numbers(std::string_view text);

// The first A-number in the last part of a path; empty if there is none.
std::string a_number_in_name(const std::string& path);

}  // namespace nimbit
