// Cuts a line of a hand-made or spreadsheet-made file into its fields.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nimbit {

// The line without its # comment and outer spaces. A spreadsheet's "sep=;" counts as a comment.
std::string_view without_comment(std::string_view line);

// Semicolons part the fields if there are any, else commas, else spaces and tabs. Quotes and the
// empty fields at the end of a spreadsheet's row are dropped.
void split_fields(std::string_view line, std::vector<std::string_view>& fields);

// Digits, perhaps after a sign.
bool is_integer(std::string_view field);

// Whether the fields are plainly a title or the names of columns, and not damaged numbers.
bool is_heading(std::span<const std::string_view> fields);

// The first A-number in the text, such as "A137605" for "b137605.txt"; empty if there is none.
std::string find_a_number(std::string_view text);

}  // namespace nimbit
