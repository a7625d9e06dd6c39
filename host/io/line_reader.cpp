#include "host/io/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

// Each of the characters on the left, which are in UTF-8, stands for the text on the right.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kPlainForms{{
    {"\u00A0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F\u3000",
     " "},
    {"\u2212\uFE63\uFF0D", "-"},
    {"\u201C\u201D", "\""},
    {"\u200B\uFEFF", ""},
}};

std::string rewrite(std::string_view line, LineReader::Habits& habits) {
  std::string plain;
  while (!line.empty()) {
    // The full-width digits of East Asian keyboards.
    if (line.size() >= 3 && line.starts_with("\xEF\xBC") &&
        static_cast<u8>(line[2] - '\x90') < 10) {
      habits.typographic = true;
      plain += static_cast<char>('0' + (line[2] & 0xF));
      line.remove_prefix(3);
      continue;
    }
    const auto lead = static_cast<u8>(line[0]);
    const std::size_t length = lead < 0xE0 ? 2 : 3;
    const auto* form = std::ranges::find_if(kPlainForms, [&](const auto& pair) {
      return lead >= 0xC0 && line.size() >= length &&
             pair.first.find(line.substr(0, length)) != std::string_view::npos;
    });
    const bool found = form != kPlainForms.end();
    habits.typographic |= found;
    habits.other_than_ascii |= !found && lead >= 0x80;
    plain += found ? form->second : line.substr(0, 1);
    line.remove_prefix(found ? length : 1);
  }
  return plain;
}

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
  if (ascii) return line;
  return rewritten_ = rewrite(line, habits_);
}

std::string plain_text(std::string_view text) {
  LineReader::Habits habits;
  return rewrite(text, habits);
}

}  // namespace nimbit
