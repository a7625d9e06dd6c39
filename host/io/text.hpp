// A buffer that rows of numbers are formatted into, with the room checked once a row.
#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <string_view>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

static_assert(std::endian::native == std::endian::little, "words are copied out as bytes");

// The most characters that a number and its separator take.
inline constexpr std::size_t kNumberWidth = 21;
inline constexpr std::size_t kWideNumberWidth = 41;

class Text {
 public:
  // Returns a place with room for `most` characters. Pass the end of those written to commit().
  char* room(std::size_t most) {
    buffer_.reserve(buffer_.size() + most);
    return buffer_.data() + buffer_.size();
  }

  void commit(const char* end) { buffer_.resize(static_cast<std::size_t>(end - buffer_.data())); }

  void append(std::string_view piece) { commit(std::ranges::copy(piece, room(piece.size())).out); }

  [[nodiscard]] std::string_view view() const { return {buffer_.data(), buffer_.size()}; }

 private:
  fmt::memory_buffer buffer_;
};

// Keeps large buffers for their next use, since a fresh one costs a fault for each of its pages.
class TextPool {
 public:
  Text take() {  // the buffer is empty
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) return {};
    Text text = std::move(spare_.back());
    spare_.pop_back();
    return text;
  }

  void give_back(Text text) {
    text.commit(text.view().data());
    const std::lock_guard lock(mutex_);
    spare_.push_back(std::move(text));
  }

 private:
  std::mutex mutex_;
  std::vector<Text> spare_;
};

// The eight digits of a number below 10^8, one to a byte, with the leading digit lowest. They are
// split off in parallel and without a branch, which is several times as fast as a library's loop.
inline u64 eight_digits(u64 number) {
  const u64 fours = number / 10'000 | number % 10'000 << 32;
  const u64 hundreds = fours * 10'486 >> 20 & 0x7F'0000'007F;
  const u64 twos = hundreds | (fours - 100 * hundreds) << 16;
  const u64 tens = twos * 103 >> 10 & 0x000F'000F'000F'000F;
  return tens | (twos - 10 * tens) << 8;
}

// Writes both, and returns their end. It may overwrite kNumberWidth characters for any number.
inline char* put(char* out, u64 number, char separator) {
  constexpr u64 kEight = 100'000'000;
  const auto put_digits = [&out](u64 digits, u32 skipped) {
    const u64 characters = (digits + 0x3030'3030'3030'3030) >> 8 * skipped;
    std::memcpy(out, &characters, sizeof characters);
    out += 8 - skipped;
  };
  const auto put_leading = [&](u64 part) {
    const u64 digits = eight_digits(part);
    put_digits(digits, lowest_bit(digits | u64{1} << 63) / 8);
  };
  if (number < kEight) {
    put_leading(number);
  } else if (number < kEight * kEight) {
    put_leading(number / kEight);
    put_digits(eight_digits(number % kEight), 0);
  } else {
    put_leading(number / kEight / kEight);
    put_digits(eight_digits(number / kEight % kEight), 0);
    put_digits(eight_digits(number % kEight), 0);
  }
  *out = separator;
  return out + 1;
}

inline char* put(char* out, u128 number, char separator) {
  if (high_word(number) == 0) return put(out, low_word(number), separator);
  out = fmt::format_to(out, FMT_COMPILE("{}"), number);
  *out = separator;
  return out + 1;
}

inline char* put(char* out, i128 number, char separator) {
  *out = '-';
  const auto bits = static_cast<u128>(number);
  return number < 0 ? put(out + 1, 0 - bits, separator) : put(out, bits, separator);
}

// The total number of decimal digits in first..last.
inline double digits_in_range(u64 first, u64 last) {
  double digits = 0;
  for (u128 power = 1; power <= last; power *= 10) {
    digits += static_cast<double>(last - greater<u128>(first, power) + 1);
  }
  return digits;
}

}  // namespace nimbit
