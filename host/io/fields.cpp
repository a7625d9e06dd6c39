#include "host/io/fields.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

bool ends_with_operator(std::string_view text) {
  return std::string_view("+-*/^").find(text.back()) != std::string_view::npos;
}

// The spaces of "10^20 + 1" separate nothing.
void join_arithmetic(std::vector<std::string_view>& words) {
  std::size_t kept = 0;
  for (const std::string_view word : words) {
    if (kept > 0 &&
        (ends_with_operator(words[kept - 1]) || (word.size() == 1 && ends_with_operator(word)))) {
      words[kept - 1] = {words[kept - 1].begin(), word.end()};
    } else {
      words[kept++] = word;
    }
  }
  words.resize(kept);
}

}  // namespace

std::string_view without_comment(std::string_view line) {
  // A spreadsheet writes these for a missing value, which must not pass for a comment.
  constexpr std::array kErrors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  line = trim(line);
  const std::size_t mark = std::min(line.find('#'), line.size());
  const auto is_at_mark = [&](const char* error) { return line.substr(mark).starts_with(error); };
  if (mark < line.size() && std::ranges::any_of(kErrors, is_at_mark)) return line;
  if (line.starts_with("sep=") || line.starts_with("\"sep=") || line.starts_with("\"#")) return {};
  return trim(line.substr(0, mark));
}

std::string_view without_pair(std::string_view text, std::string_view pairs) {
  for (std::size_t i = 0; i < pairs.size() && text.size() > 1; i += 2) {
    if (text.front() == pairs[i] && text.back() == pairs[i + 1])
      return trim(text.substr(1, text.size() - 2));
  }
  return text;
}

char split_fields(std::string_view line, std::string_view separators,
                  std::vector<std::string_view>& fields) {
  fields.assign(1, line);
  const auto* separator = std::ranges::find_if(separators, [&](char symbol) {
    if (line.find(symbol) != std::string_view::npos) split_outside(line, symbol, fields);
    return fields.size() > 1;
  });
  const char found = separator != separators.end() ? *separator : '\0';
  if (is_space(found)) std::erase(fields, "");
  if (found == ' ') join_arithmetic(fields);
  for (std::string_view& field : fields) field = without_pair(field, "\"\"''");
  return found;
}

bool is_integer(std::string_view field) {
  if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
  return !field.empty() && std::ranges::all_of(field, is_digit);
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
