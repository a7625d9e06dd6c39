// Reads a text file a line at a time, whether its lines end in LF, CRLF or CR.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/io/text_reader.hpp"
#include "kernels/base/integers.hpp"

namespace nimbit {

// A file that cannot be read, is not text, or has a line past the limit is a Refusal.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = 1 << 24;

  // How the file differs from ASCII lines that each end in LF, as far as it has been read.
  struct Deviations {
    bool byte_order_mark = false;
    bool utf16 = false;
    bool carriage_returns = false;
    bool typographic = false;
    bool other_than_ascii = false;  // apart from the typographic characters
    bool end_of_file_mark = false;
    bool no_final_newline = false;
  };

  LineReader(const std::string& path, const std::string& name);

  // The next line, which is valid until the next call. Typographic spaces, digits, quotes and minus
  // signs are replaced by ASCII ones.
  std::optional<std::string_view> next();

  [[nodiscard]] const Deviations& deviations() const { return deviations_; }

  [[nodiscard]] const std::string& name() const { return name_; }  // in quotes

  // "'moves.txt', line 7", for the line last returned.
  [[nodiscard]] std::string place() const;
  [[nodiscard]] u64 number() const { return number_; }

 private:
  bool refill();

  std::string name_;
  TextReader file_;
  std::string text_;
  std::size_t start_ = 0;
  std::string rewritten_;
  u64 number_ = 0;
  bool after_return_ = false;
  Deviations deviations_;
};

}  // namespace nimbit
