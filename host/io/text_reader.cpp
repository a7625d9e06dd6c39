#include "host/io/text_reader.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <string_view>
#include <utility>

#include "host/base/errors.hpp"

namespace nimbit {
namespace {

// The first bytes of files that people mistake for text, and what each file is.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kOtherFormats{{
    {"PK\3\4", "a zip archive, such as an npz or xlsx file"},
    {"\xD0\xCF\x11\xE0", "an Excel or Word file"},
    {"\x93NUMPY", "an npy file"},
    {"\x89PNG", "a PNG picture"},
    {"%PDF-", "a PDF file"},
    {"{\\rtf", "an RTF file"},
    {"<!DOCTYPE", "a web page"},
    {"<html", "a web page"},
    {"BZh9", "packed with bzip2"},
    {"\3757zXZ", "packed with xz"},
    {"\x28\xB5\x2F\xFD", "packed with zstd"},
}};

}  // namespace

TextReader::TextReader(const std::string& path, const std::string& name)
    : name_(name), file_(path, name), bytes_(file_.next()), decoder_(nullptr, iconv_close) {
  for (const auto& [start, format] : kOtherFormats) {
    if (!bytes_.starts_with(start)) continue;
    throw Refusal(fmt::format("{} is not text: it is {}; unpack it, or save its numbers as text",
                              name_, format));
  }
  const bool marked16 = bytes_.starts_with("\xFF\xFE") || bytes_.starts_with("\xFE\xFF");
  byte_order_mark_ = marked16 || bytes_.starts_with("\xEF\xBB\xBF");
  // Without a byte-order mark, UTF-16 is recognised by the zero byte of its first character.
  if (marked16 || (bytes_.size() >= 2 && (bytes_[0] == 0) != (bytes_[1] == 0))) {
    iconv_t decoder =
        iconv_open("UTF-8", bytes_[0] == 0 || bytes_[0] == '\xFE' ? "UTF-16BE" : "UTF-16LE");
    if (reinterpret_cast<std::intptr_t>(decoder) == -1)
      throw MachineFailure("this system's iconv cannot read UTF-16", "save the file as UTF-8");
    decoder_.reset(decoder);
  }
  if (byte_order_mark_) bytes_.erase(0, marked16 ? 2 : 3);
}

// Converts bytes_ to UTF-8. An incomplete character at the end stays in bytes_.
void TextReader::decode_into(std::string& text) {
  std::size_t unread = bytes_.size();
  std::size_t room = 2 * unread;
  text.resize(text.size() + room);
  char* in = bytes_.data();
  char* out = text.data() + text.size() - room;
  if (iconv(decoder_.get(), &in, &unread, &out, &room) == SIZE_MAX && errno != EINVAL)
    throw Refusal(name_ + " is not text: it has a broken UTF-16 character", "save it again");
  text.resize(text.size() - room);
  bytes_.erase(0, bytes_.size() - unread);
}

bool TextReader::append_to(std::string& text) {
  const std::size_t before = text.size();
  while (true) {
    if (is_utf16()) {
      decode_into(text);
    } else {
      text += std::exchange(bytes_, {});
    }
    if (text.size() > before) return true;
    const std::string piece = file_.next();
    if (piece.empty()) break;
    bytes_ += piece;
  }
  if (bytes_.find_first_not_of(kEndOfFileMark) != std::string::npos)
    throw Refusal(name_ + " ends in the middle of a UTF-16 character", "save it again");
  return false;
}

}  // namespace nimbit
