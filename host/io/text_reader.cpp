#include "host/io/text_reader.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <utility>

#include "host/base/errors.hpp"

namespace nimbit {

TextReader::TextReader(const std::string& path, const std::string& name)
    : name_(name), file_(path, name), bytes_(file_.next()), decoder_(nullptr, iconv_close) {
  if (bytes_.starts_with("\xFF\xFE") || bytes_.starts_with("\xFE\xFF")) {
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(decoder) == -1)
      throw MachineFailure("this system's iconv cannot read UTF-16", "save the file as UTF-8");
    decoder_.reset(decoder);
  }
  byte_order_mark_ = is_utf16() || bytes_.starts_with("\xEF\xBB\xBF");
  if (byte_order_mark_ && !is_utf16()) bytes_.erase(0, 3);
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
