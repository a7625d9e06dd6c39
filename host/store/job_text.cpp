#include "host/store/job_text.hpp"

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/base/long_numbers.hpp"
#include "host/store/job_spelling.hpp"

namespace nimbit {
namespace {

std::string shell_word(const std::string& value) {
  const bool is_plain = !value.empty() && std::ranges::all_of(value, [](char symbol) {
    return is_letter(symbol) || is_digit(symbol) ||
           std::string_view("+-/^%=:,._@").find(symbol) != std::string_view::npos;
  });
  return is_plain ? value : '\'' + replace_all(value, "'", "'\\''") + '\'';
}

// An old text has no quotes, so a value runs up to the next of the options that such texts have.
JobWords words_of_old_text(std::string_view text) {
  constexpr std::string_view kOldOptions =
      "all-steps axes base count-at every first format full genus grundy header heaps histogram "
      "largest limit line log misere moves offset packed primes records shard size slice stat "
      "steps summary symmetric terms upto value verify where window";
  JobWords words{.command = std::string(text.substr(0, text.find(' ')))};
  std::string name;
  for (text.remove_prefix(words.command.size()); !text.empty();) {
    const std::string word(text.substr(1, text.find(' ', 1) - 1));
    text.remove_prefix(word.size() + 1);
    if (word.find_first_not_of('-') == 2 && is_among(word.substr(2), kOldOptions)) {
      words.options[name = word.substr(2)].reset();
      continue;
    }
    std::optional<std::string>& value = words.options[name];
    value = (value ? *value + ' ' : "") + (name == "shard" ? word : typed_spelling(word));
  }
  // These two numbers were stored as they were typed.
  for (auto& [option, value] : words.options) {
    if (value && is_among(option, "every value")) value = parse_long_number(*value, "").get_str();
  }
  return words;
}

}  // namespace

std::string JobWords::text() const {
  std::string line = command;
  for (const auto& [name, value] : options) {
    if (!name.empty()) line.append(" ").append(2, '-').append(name);
    if (value) line += ' ' + shell_word(*value);
  }
  return line;
}

std::vector<std::string> shell_words(std::string_view command) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < command.size(); ++i) {
    if (command[i] == '\'') {
      is_quoted = !is_quoted;
    } else if (is_quoted || command[i] != ' ') {
      if (!is_quoted && command[i] == '\\' && i + 1 < command.size()) ++i;
      words.back() += command[i];
    } else if (i > 0 && command[i - 1] != ' ') {
      words.emplace_back();
    }
  }
  return words;
}

std::string JobText::in_contrast_to(const JobText& other) const {
  const bool only_files_differ = command == other.command && identity != other.identity;
  return '\'' + command + (only_files_differ ? "' with other contents of its files" : "'");
}

JobText JobText::of(const Record& record, bool is_old) {
  if (!is_old) return {.identity = record.text("job"), .command = record.text("command")};
  try {
    const std::string text = words_of_old_text(record.text("job")).text();
    return {.identity = text, .command = text};
  } catch (const Refusal&) {
    throw Damaged("has an impossible job");
  }
}

}  // namespace nimbit
