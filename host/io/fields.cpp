#include "host/io/fields.hpp"

#include <algorithm>
#include <array>

#include "host/io/numbers.hpp"

namespace nimbit {
namespace {

bool is_digit(char symbol) { return symbol >= '0' && symbol <= '9'; }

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

}  // namespace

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
      find_a_number(fields[0]).empty() && (fields.size() > 2 || is_digit(fields[0].back()))) {
    return false;
  }
  return std::ranges::none_of(fields, is_integer) || std::ranges::any_of(fields, has_word) ||
         !find_a_number(fields[0]).empty();
}

std::string find_a_number(std::string_view text) {
  constexpr std::size_t kDigits = 6;
  for (std::size_t i = 0; i + kDigits < text.size(); ++i) {
    const std::string_view digits = text.substr(i + 1, kDigits);
    const bool begins = i == 0 || !(is_letter(text[i - 1]) || is_digit(text[i - 1]));
    const bool ends = i + kDigits + 1 == text.size() || !is_digit(text[i + kDigits + 1]);
    if (begins && ends && std::string_view("AaBb").find(text[i]) != std::string_view::npos &&
        std::ranges::all_of(digits, is_digit)) {
      return std::string("A").append(digits);
    }
  }
  return {};
}

}  // namespace nimbit
