#include "host/io/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kPlainForms{{
    {"\u00A0", " "},
    {"\u2007", " "},
    {"\u2009", " "},
    {"\u202F", " "},
    {"\u2212", "-"},
    {"\u201C", "\""},
    {"\u201D", "\""},
    {"\u200B", ""},
    {"\uFEFF", ""},
}};

}  // namespace

LineReader::LineReader(const std::string& path, const std::string& name)
    : name_(in_quotes(name)),
      file_(path, name_),
      habits_{.byte_order_mark = file_.has_byte_order_mark(), .utf16 = file_.is_utf16()} {}

std::string LineReader::place() const { return fmt::format("{}, line {}", name_, number_); }

bool LineReader::refill() {
  text_.erase(0, std::exchange(start_, 0));
  return file_.append_to(text_);
}

std::string_view LineReader::plain(std::string_view line) {
  rewritten_.clear();
  while (!line.empty()) {
    // The full-width digits of East Asian keyboards.
    if (line.size() >= 3 && line.starts_with("\xEF\xBC") &&
        static_cast<u8>(line[2] - '\x90') < 10) {
      habits_.typographic = true;
      rewritten_ += static_cast<char>('0' + (line[2] & 0xF));
      line.remove_prefix(3);
      continue;
    }
    const auto* form = std::ranges::find_if(
        kPlainForms, [&](const auto& pair) { return line.starts_with(pair.first); });
    const bool found = form != kPlainForms.end();
    habits_.typographic |= found;
    habits_.other_than_ascii |= !found && static_cast<u8>(line[0]) >= 0x80;
    rewritten_ += found ? form->second : line.substr(0, 1);
    line.remove_prefix(found ? form->first.size() : 1);
  }
  return rewritten_;
}

std::optional<std::string_view> LineReader::next() {
  if (start_ == text_.size()) refill();
  if (std::exchange(after_return_, false) && start_ < text_.size() && text_[start_] == '\n')
    ++start_;
  ++number_;
  std::size_t length = 0;
  bool ascii = true;
  for (;; ++length) {
    if (start_ + length == text_.size()) {
      if (length > kLongestLine) throw Refusal(place() + " is longer than the limit of 16 MiB");
      if (!refill() || length == text_.size()) break;
    }
    const auto symbol = static_cast<u8>(text_[start_ + length]);
    if (symbol >= ' ' && symbol < 0x80) continue;
    if (symbol == '\n' || symbol == '\r') break;
    if (symbol == 0) throw Refusal(place() + " is not text", "save the file as plain text or CSV");
    ascii = ascii && symbol < 0x80;
  }
  std::string_view line(text_.data() + start_, length);
  start_ += length;
  for (; line.ends_with(kEndOfFileMark); line.remove_suffix(1)) habits_.end_of_file_mark = true;
  if (start_ < text_.size()) {
    after_return_ = text_[start_++] == '\r';
    habits_.carriage_returns |= after_return_;
  } else if (!line.empty()) {
    habits_.no_final_newline = true;
  } else {
    --number_;
    return std::nullopt;
  }
  return ascii ? line : plain(line);
}

}  // namespace nimbit
