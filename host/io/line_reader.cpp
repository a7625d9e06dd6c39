#include "host/io/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/base/scanner.hpp"

namespace nimbit {

LineReader::LineReader(const std::string& path, const std::string& name)
    : name_(in_quotes(name)),
      file_(path, name_),
      deviations_{.byte_order_mark = file_.has_byte_order_mark(), .utf16 = file_.is_utf16()} {}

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
  for (; line.ends_with(kEndOfFileMark); line.remove_suffix(1)) deviations_.end_of_file_mark = true;
  if (start_ < text_.size()) {
    after_return_ = text_[start_++] == '\r';
    deviations_.carriage_returns |= after_return_;
  } else if (!line.empty()) {
    deviations_.no_final_newline = true;
  } else {
    --number_;
    return std::nullopt;
  }
  if (ascii) return line;
  rewritten_ = plain_text(line);
  deviations_.typographic |= rewritten_ != line;
  deviations_.other_than_ascii |=
      std::ranges::any_of(rewritten_, [](u8 byte) { return byte >= 0x80; });
  return rewritten_;
}

}  // namespace nimbit
