// Pictures of up to 256 shades, and their PNG encoding.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

enum class Palette : u8 {
  kInk,          // from white to black
  kRamp,         // from dark violet to light yellow, in even steps of perceived lightness
  kRampOnPaper,  // as kRamp, but the shade 0 is white
};

using Colour = std::array<u8, 3>;  // red, green and blue

inline constexpr std::size_t kShades = 256;

std::array<Colour, kShades> colours_of(Palette palette);

// `shade` runs from 0 to 1. This rounds to the nearest, and is called for each pixel.
inline u8 to_byte(double shade) {
  return static_cast<u8>((static_cast<u32>(510 * std::clamp(shade, 0.0, 1.0)) + 1) / 2);
}

// x runs to the right and y up.
class Picture {
 public:
  Picture(u64 width, u64 height) : width_(width), height_(height), shades_(width * height) {}

  [[nodiscard]] u64 width() const { return width_; }
  [[nodiscard]] u64 height() const { return height_; }
  [[nodiscard]] u8 at(u64 x, u64 y) const { return shades_[y * width_ + x]; }

  void set(u64 x, u64 y, double shade) { shades_[y * width_ + x] = to_byte(shade); }

  // Each point becomes a block of pixels.
  [[nodiscard]] std::string png(Palette palette, u64 block_width = 1, u64 block_height = 1) const;

 private:
  u64 width_;
  u64 height_;
  std::vector<u8> shades_;
};

}  // namespace nimbit
