#include "host/io/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "host/io/numbers.hpp"
#include "host/run/errors.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kChunk = 1 << 16;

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

[[noreturn]] void cannot_read(const std::string& path) {
  throw Refusal(fmt::format("cannot read {}: {}", in_quotes(path), std::strerror(errno)));
}

}  // namespace

LineReader::LineReader(const std::string& path, std::string name)
    : path_(std::move(name)), file_(std::fopen(path.c_str(), "rb")) {
  if (!file_) cannot_read(path_);
}

std::string LineReader::place() const {
  return fmt::format("{}, line {}", in_quotes(path_), number_);
}

void LineReader::detect_encoding(std::string_view& bytes) {
  const bool marked16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  const bool marked8 = bytes.starts_with("\xEF\xBB\xBF");
  // Without a mark, UTF-16 shows in the zero half of its first character.
  habits_.utf16 = marked16 || (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0));
  habits_.byte_order_mark = marked16 || marked8;
  big_endian_ = habits_.utf16 && (bytes[0] == 0 || bytes.starts_with("\xFE\xFF"));
  if (habits_.byte_order_mark) bytes.remove_prefix(marked8 ? 3 : 2);
}

// Surrogates can only stand in comments and titles, so pairs are not joined.
void LineReader::append_utf16(std::string_view bytes) {
  if (bytes.size() % 2 != 0) {
    throw Refusal(fmt::format("{} ends in the middle of a UTF-16 character; save it again",
                              in_quotes(path_)));
  }
  const auto add = [&](u32 byte) { text_.push_back(static_cast<char>(byte)); };
  for (std::size_t i = 0; i < bytes.size(); i += 2) {
    const u32 first = static_cast<u8>(bytes[i]);
    const u32 second = static_cast<u8>(bytes[i + 1]);
    const u32 code = big_endian_ ? first << 8 | second : second << 8 | first;
    if (code >= 0x800) {
      add(0xE0 | code >> 12);
      add(0x80 | (code >> 6 & 0x3F));
    } else if (code >= 0x80) {
      add(0xC0 | code >> 6);
    }
    add(code < 0x80 ? code : 0x80 | (code & 0x3F));
  }
}

bool LineReader::refill() {
  text_.erase(0, std::exchange(start_, 0));
  std::string chunk(kChunk, '\0');
  std::string_view bytes(chunk.data(), std::fread(chunk.data(), 1, kChunk, file_.get()));
  if (std::ferror(file_.get()) != 0) cannot_read(path_);
  if (bytes.empty()) return false;
  if (!std::exchange(started_, true)) detect_encoding(bytes);
  if (habits_.utf16) {
    append_utf16(bytes);
  } else {
    text_ += bytes;
  }
  return true;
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
    if (symbol == 0) throw Refusal(place() + " is not text; save the file as plain text or CSV");
    ascii = ascii && symbol < 0x80;
  }
  const std::string_view line(text_.data() + start_, length);
  start_ += length;
  if (start_ < text_.size()) {
    after_return_ = text_[start_++] == '\r';
    habits_.carriage_returns |= after_return_;
  } else if (length > 0) {
    habits_.no_final_newline = true;
  } else {
    --number_;
    return std::nullopt;
  }
  return ascii ? line : plain(line);
}

}  // namespace nimbit
