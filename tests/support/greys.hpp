// A PNG file read back, in shades of grey.
#pragma once

#include <string>
#include <vector>

namespace nimbit::test {

struct Greys {
  unsigned width = 0;
  unsigned height = 0;
  std::vector<unsigned char> pixels;

  // y counts from the bottom.
  [[nodiscard]] int at(unsigned x, unsigned y) const {
    return pixels.at((height - 1 - y) * width + x);
  }
};

Greys read_png(const std::string& bytes);

}  // namespace nimbit::test
