// Formats a run of close numbers quickly, by caching the text of all but their last four digits.
#pragma once

#include <array>

#include "host/io/text.hpp"

namespace nimbit {

class CountingText {
 public:
  // Writes the number and the separator, and returns their end, as put() does.
  char* operator()(char* out, u64 number, char separator) {
    if (number < kFour) return put(out, number, separator);
    if (number - base_ >= kFour) {
      base_ = number / kFour * kFour;
      length_ = static_cast<u64>(put(leading_.data(), number / kFour, ' ') - 1 - leading_.data());
    }
    std::memcpy(out, leading_.data(), 16);
    std::memcpy(out + length_, kEndings[number - base_].data(), 4);
    out[length_ + 4] = separator;
    return out + length_ + 5;
  }

 private:
  static constexpr u64 kFour = 10'000;

  static constexpr auto kEndings = [] {
    std::array<std::array<char, 4>, kFour> endings{};
    for (u64 i = 0; i < kFour; ++i) {
      for (u64 place = 4, rest = i; place-- > 0; rest /= 10)
        endings[i][place] = static_cast<char>('0' + rest % 10);
    }
    return endings;
  }();

  u64 base_ = 0;
  u64 length_ = 0;
  std::array<char, kNumberWidth> leading_{};
};

}  // namespace nimbit
