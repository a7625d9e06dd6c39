#include "tests/support/greys.hpp"

#include <gtest/gtest.h>
#include <png.h>

namespace nimbit::test {

Greys read_png(const std::string& bytes) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  EXPECT_NE(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()), 0);
  image.format = PNG_FORMAT_GRAY;
  Greys greys{image.width, image.height,
              std::vector<unsigned char>(std::size_t{image.width} * image.height)};
  EXPECT_NE(png_image_finish_read(&image, nullptr, greys.pixels.data(), 0, nullptr), 0);
  return greys;
}

}  // namespace nimbit::test
