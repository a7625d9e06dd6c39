// Reads a text file as UTF-8, gzipped or not. A file in UTF-16 has to begin with a byte-order mark.
#pragma once

#include <memory>
#include <string>

#include "host/io/byte_reader.hpp"

namespace nimbit {

// DOS programs end a text file with this character, Ctrl-Z.
inline constexpr char kEndOfFileMark = '\x1A';

// A file that cannot be read is a Refusal.
class TextReader {
 public:
  // `name` is the file's name in messages, with its quotes.
  TextReader(const std::string& path, const std::string& name);

  // Adds the next piece of the file to `text`. Returns false at the end.
  bool append_to(std::string& text);

  [[nodiscard]] bool is_utf16() const { return decoder_ != nullptr; }
  [[nodiscard]] bool has_byte_order_mark() const { return byte_order_mark_; }

 private:
  void decode_into(std::string& text);

  std::string name_;
  ByteReader file_;
  std::string bytes_;  // read, and not yet handed over
  std::unique_ptr<void, int (*)(void*)> decoder_;
  bool byte_order_mark_ = false;
};

}  // namespace nimbit
