// Reads a text file a line at a time, however it was saved: UTF-8 with or without a byte-order
// mark, UTF-16, and lines that end in LF, CRLF or CR.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/common/integers.hpp"

namespace nimbit {

// A file that cannot be read, is not text, or has a line past the limit is a Refusal.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = 1 << 24;

  // How the file differs from ASCII lines that each end in LF, as far as it has been read.
  struct Habits {
    bool byte_order_mark = false;
    bool utf16 = false;
    bool carriage_returns = false;
    bool typographic = false;
    bool no_final_newline = false;
  };

  explicit LineReader(const std::string& path) : LineReader(path, path) {}

  // `name` is for messages.
  LineReader(const std::string& path, std::string name);

  // Valid until the next call. Typographic spaces, digits, quotes and minus signs come as ASCII
  // ones.
  std::optional<std::string_view> next();

  [[nodiscard]] const Habits& habits() const { return habits_; }

  // "'moves.txt', line 7", for the line last returned.
  [[nodiscard]] std::string place() const;
  [[nodiscard]] u64 number() const { return number_; }

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  bool refill();
  void detect_encoding(std::string_view& bytes);
  void append_utf16(std::string_view bytes);
  std::string_view plain(std::string_view line);

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
  std::string text_;  // in UTF-8
  std::size_t start_ = 0;
  std::string rewritten_;
  u64 number_ = 0;
  bool started_ = false;
  bool big_endian_ = false;
  bool after_return_ = false;
  Habits habits_;
};

}  // namespace nimbit
