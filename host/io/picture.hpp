// Pictures of up to 256 shades, and their PNG encoding.
#pragma once

#include <string>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

enum class Palette : u8 {
  kInk,   // from white to black
  kRamp,  // from dark violet to light yellow, in even steps of perceived lightness
};

// x runs to the right and y up.
class Picture {
 public:
  Picture(u64 width, u64 height) : width_(width), height_(height), shades_(width * height) {}

  void set(u64 x, u64 y, double shade);  // `shade` runs from 0 to 1

  // Each point becomes a block of pixels.
  [[nodiscard]] std::string png(Palette palette, u64 block_width = 1, u64 block_height = 1) const;

 private:
  u64 width_;
  u64 height_;
  std::vector<u8> shades_;
};

}  // namespace nimbit
