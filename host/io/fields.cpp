#include "host/io/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

// Any byte past ASCII is taken for part of a letter.
bool is_letter(char symbol) {
  const auto byte = static_cast<u8>(symbol);
  return byte >= 0x80 || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

bool is_missing_value(std::string_view field) {
  return field == "NaN" || field == "nan" || field == "NA" || field == "None" || field == "null" ||
         field == "NULL" || field == "inf";
}

// Such as #N/A, which stands for a value that is missing, and is no comment.
bool starts_with_spreadsheet_error(std::string_view text) {
  constexpr std::array kErrors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::any_of(kErrors, [&](const char* error) { return text.starts_with(error); });
}

bool has_word(std::string_view field) {
  const auto matches = [](char symbol, bool letter) { return is_letter(symbol) == letter; };
  return std::search_n(field.begin(), field.end(), 3, true, matches) != field.end();
}

std::size_t find_unquoted(std::string_view line, std::string_view symbols) {
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') quoted = !quoted;
    if (!quoted && symbols.find(line[i]) != std::string_view::npos) return i;
  }
  return std::string_view::npos;
}

// Whether the two names differ only in an axis, a letter or a small number, and the first is later.
bool comes_after(std::string_view first, std::string_view second) {
  const auto same = [](char a, char b) { return a == b && !is_digit(a); };
  while (!first.empty() && !second.empty() && same(first.front(), second.front())) {
    first.remove_prefix(1);
    second.remove_prefix(1);
  }
  while (!first.empty() && !second.empty() && same(first.back(), second.back())) {
    first.remove_suffix(1);
    second.remove_suffix(1);
  }
  const auto is_axis = [](std::string_view name) {
    return name == "x" || name == "y" || name == "z";
  };
  const auto is_small = [](std::string_view name) { return name.size() <= 2 && is_integer(name); };
  return ((is_axis(first) && is_axis(second)) || (is_small(first) && is_small(second))) &&
         std::pair(first.size(), first) > std::pair(second.size(), second);
}

}  // namespace

std::string_view without_brackets(std::string_view text) {
  text = trim(text);
  for (const std::string_view pair : {"()", "[]", "{}"}) {
    if (text.starts_with(pair[0]) && text.ends_with(pair[1]))
      return trim(text.substr(1, text.size() - 2));
  }
  return text;
}

std::string_view without_comment(std::string_view line) {
  line = trim(line);
  const std::size_t mark = std::min(line.find('#'), line.size());
  if (starts_with_spreadsheet_error(line.substr(mark))) return line;
  if (line.starts_with("sep=") || line.starts_with("\"sep=") || line.starts_with("\"#")) return {};
  return trim(line.substr(0, mark));
}

void split_fields(std::string_view line, std::vector<std::string_view>& fields) {
  fields.clear();
  std::string_view separators = " \t";
  for (const std::string_view stronger : {",", ";"}) {
    if (find_unquoted(line, stronger) != std::string_view::npos) separators = stronger;
  }
  for (line = trim(line); !line.empty();) {
    const std::size_t end = std::min(find_unquoted(line, separators), line.size());
    std::string_view field = trim(line.substr(0, end));
    if (field.size() >= 2 && field.starts_with('"') && field.ends_with('"')) {
      field = trim(field.substr(1, field.size() - 2));
    }
    fields.push_back(field);
    line = trim(line.substr(std::min(end + 1, line.size())));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

bool is_integer(std::string_view field) {
  if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
  return !field.empty() && std::ranges::all_of(field, is_digit);
}

bool is_heading(std::span<const std::string_view> fields) {
  if (fields.empty() || fields[0].empty() || !is_letter(fields[0][0])) return false;
  if (std::ranges::any_of(fields, is_missing_value)) return false;
  // A row of numbers with a word before it, such as "about 2,1".
  if (fields.size() > 1 && std::ranges::all_of(fields.subspan(1), is_integer) &&
      find_a_numbers(fields[0]).empty() && (fields.size() > 2 || is_digit(fields[0].back()))) {
    return false;
  }
  return std::ranges::none_of(fields, is_integer) || std::ranges::any_of(fields, has_word) ||
         !find_a_numbers(fields[0]).empty();
}

bool has_swapped_axes(std::span<const std::string> names) {
  if (names.size() == 2 && lower_case(names[0]) == "a(n)" && lower_case(names[1]) == "n")
    return true;
  for (std::size_t i = 0; i + 1 < names.size(); ++i) {
    if (is_letter(names[i][0]) && comes_after(lower_case(names[i]), lower_case(names[i + 1])))
      return true;
  }
  return false;
}

bool may_be_thousands(std::span<const std::string_view> fields) {
  const auto is_group = [](std::string_view field) {
    return field.size() == 3 && std::ranges::all_of(field, is_digit);
  };
  return fields.size() > 1 && is_integer(fields[0]) && fields[0].size() <= 3 &&
         fields[0][0] != '0' && std::ranges::all_of(fields.subspan(1), is_group);
}

std::optional<std::string> digits_of_float(std::string_view field, const std::string& place) {
  constexpr double kMostExact = 0x1p53;
  const double value = plain_number<double>(field).value_or(NAN);
  if (!std::isfinite(value) || value != std::floor(value)) return std::nullopt;
  const std::string digits = fmt::format("{:.0f}", std::abs(value));
  const auto printed = std::ranges::count_if(field.substr(0, field.find_first_of("eE")), is_digit);
  if (std::abs(value) >= kMostExact || printed < std::ssize(digits)) {
    throw Refusal(
        fmt::format("{}: {} is a float that may have been rounded", place, in_quotes(field)),
        "save it as an integer");
  }
  return value < 0 ? '-' + digits : digits;
}

std::string a_number_in_name(const std::string& path) {
  const auto found = find_a_numbers(std::filesystem::path(path).filename().string());
  return found.empty() ? "" : found[0];
}

std::vector<std::string> find_a_numbers(std::string_view text) {
  std::vector<std::string> found;
  constexpr std::size_t kDigits = 6;
  for (std::size_t i = 0; i + kDigits < text.size(); ++i) {
    const std::string_view digits = text.substr(i + 1, kDigits);
    const bool begins = i == 0 || !(is_letter(text[i - 1]) || is_digit(text[i - 1]));
    const bool ends = i + kDigits + 1 == text.size() || !is_digit(text[i + kDigits + 1]);
    if (begins && ends && std::string_view("AaBb").find(text[i]) != std::string_view::npos &&
        std::ranges::all_of(digits, is_digit)) {
      found.push_back(std::string("A").append(digits));
    }
  }
  return found;
}

}  // namespace nimbit
