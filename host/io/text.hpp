// A buffer that rows of numbers are formatted into, with the room checked once a row.
#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>

#include <string_view>

#include "kernels/common/integers.hpp"

namespace nimbit {

// The most characters that a number and its separator take.
inline constexpr std::size_t kNumberWidth = 21;
inline constexpr std::size_t kWideNumberWidth = 40;

class Text {
 public:
  // Where up to `most` characters may be written. commit() then takes their end.
  char* room(std::size_t most) {
    buffer_.reserve(buffer_.size() + most);
    return buffer_.data() + buffer_.size();
  }

  void commit(const char* end) { buffer_.resize(static_cast<std::size_t>(end - buffer_.data())); }

  [[nodiscard]] std::string_view view() const { return {buffer_.data(), buffer_.size()}; }

 private:
  fmt::memory_buffer buffer_;
};

inline char* put(char* out, u64 number, char separator) {
  out = fmt::format_to(out, FMT_COMPILE("{}"), number);
  *out = separator;
  return out + 1;
}

inline char* put(char* out, u128 number, char separator) {
  if (high_word(number) == 0) return put(out, low_word(number), separator);
  out = fmt::format_to(out, FMT_COMPILE("{}"), number);
  *out = separator;
  return out + 1;
}

// The characters in the numbers first..last, written out.
inline double digits_in_range(u64 first, u64 last) {
  double digits = 0;
  for (u128 power = 1; power <= last; power *= 10) {
    digits += static_cast<double>(last - greater<u128>(first, power) + 1);
  }
  return digits;
}

}  // namespace nimbit
