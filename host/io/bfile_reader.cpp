#include "host/io/bfile_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "host/io/fields.hpp"
#include "host/io/numbers.hpp"

namespace nimbit {
namespace {

constexpr int kMostHeadings = 2;

bool is_strict_integer(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  return !digits.empty() && (digits[0] != '0' || text.size() == 1) &&
         std::ranges::all_of(digits, [](char symbol) { return symbol >= '0' && symbol <= '9'; });
}

std::optional<i64> as_index(std::string_view integer) {
  i64 index = 0;
  if (std::from_chars(integer.begin(), integer.end(), index).ec != std::errc()) return std::nullopt;
  return index;
}

std::optional<BfileReader::Term> read_strictly(std::string_view line) {
  const std::size_t space = line.find(' ');
  if (space == std::string_view::npos) return std::nullopt;
  const std::string_view value = line.substr(space + 1);
  if (!is_strict_integer(line.substr(0, space)) || !is_strict_integer(value)) return std::nullopt;
  const auto index = as_index(line.substr(0, space));
  if (!index) return std::nullopt;
  return BfileReader::Term{*index, value};
}

}  // namespace

BfileReader::BfileReader(const std::string& path, const std::string& name)
    : path_(name),
      lines_(path, name),
      a_number_(find_a_number(std::filesystem::path(name).filename().string())) {}

void BfileReader::fail(std::string_view problem) const {
  throw BrokenBfile(fmt::format("{}: {}", place(), problem));
}

std::string_view BfileReader::canonical(std::string_view integer) {
  if (is_strict_integer(integer)) return integer;
  liberties_.insert("plus signs or leading zeros");
  const std::size_t first = integer.find_first_not_of("+-0");
  if (first == std::string_view::npos) return "0";
  rewritten_.assign(integer.starts_with('-') ? 1 : 0, '-');
  return rewritten_.append(integer.substr(first));
}

std::optional<BfileReader::Term> BfileReader::read_loosely(std::string_view line) {
  if (!last_index_ && a_number_.empty()) a_number_ = find_a_number(line);
  const std::string_view content = without_comment(line);
  split_fields(content, fields_);
  if (line.find('#') == std::string_view::npos) {
    if (fields_.empty()) liberties_.insert("blank lines");
  } else if (last_index_ || !fields_.empty()) {
    liberties_.insert("comments among the terms");
  }
  if (fields_.empty()) return std::nullopt;
  if (!last_index_ && is_heading(fields_) && ++headings_ <= kMostHeadings) {
    liberties_.insert("a title or header row");
    return std::nullopt;
  }
  if (fields_.size() != 2) fail(in_quotes(content) + " is not an index and a term");
  if (!is_integer(fields_[0]))
    fail(fmt::format("the index {} is not an integer", in_quotes(fields_[0])));
  if (!is_integer(fields_[1]))
    fail(fmt::format("the term {} is not an integer", in_quotes(fields_[1])));
  if (line.substr(0, line.find(" #")) != fmt::format("{} {}", fields_[0], fields_[1])) {
    liberties_.insert("padding or other separators than one space");
  }
  const auto index = as_index(canonical(fields_[0]));
  if (!index) fail(fmt::format("the index {} does not fit 64 bits", in_quotes(fields_[0])));
  return Term{*index, canonical(fields_[1])};
}

std::optional<BfileReader::Term> BfileReader::next() {
  while (const auto line = lines_.next()) {
    auto term = read_strictly(*line);
    if (!term) term = read_loosely(*line);
    if (!term) continue;
    if (last_index_ && term->index == *last_index_)
      fail(fmt::format("the index {} is repeated", term->index));
    if (last_index_ && (term->index < *last_index_ || term->index - 1 != *last_index_)) {
      fail(fmt::format("the index {} follows {}; indices have to rise by 1", term->index,
                       *last_index_));
    }
    last_index_ = term->index;
    return term;
  }
  if (!last_index_) throw BrokenBfile(in_quotes(path_) + " has no terms");
  return std::nullopt;
}

std::vector<std::string_view> BfileReader::liberties() const {
  std::vector<std::string_view> all;
  const LineReader::Habits& habits = lines_.habits();
  if (habits.utf16) all.emplace_back("UTF-16");
  if (habits.byte_order_mark) all.emplace_back("a byte-order mark");
  if (habits.carriage_returns) all.emplace_back("CR or CRLF line ends");
  if (habits.typographic) all.emplace_back("typographic spaces, digits or minus signs");
  all.insert(all.end(), liberties_.begin(), liberties_.end());
  if (habits.no_final_newline) all.emplace_back("no final newline");
  return all;
}

}  // namespace nimbit
