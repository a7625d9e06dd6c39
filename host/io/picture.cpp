#include "host/io/picture.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "host/base/errors.hpp"

namespace nimbit {
namespace {

u8 srgb(double linear) {
  return to_byte(linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

// The colour at t, from 0 to 1, on an arc in Björn Ottosson's perceptually uniform Oklab space.
Colour ramp(double t) {
  const double lightness = 0.27 + 0.66 * t;
  const double hue = (305 - 200 * t) * std::numbers::pi / 180;
  const double chroma = 0.095 + 0.25 * (t - 0.35) * (t - 0.35);
  const double a = chroma * std::cos(hue);
  const double b = chroma * std::sin(hue);
  const double l = std::pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  const double m = std::pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  const double s = std::pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
  return {srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
          srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
          srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

}  // namespace

std::array<Colour, kShades> colours_of(Palette palette) {
  std::array<Colour, kShades> colours{};
  for (std::size_t i = 0; i < kShades; ++i) {
    const double t = static_cast<double>(i) / (kShades - 1);
    const u8 grey = to_byte(1 - t);
    colours[i] = palette == Palette::kInk ? Colour{grey, grey, grey} : ramp(t);
  }
  if (palette == Palette::kRampOnPaper) colours[0] = {255, 255, 255};
  return colours;
}

std::string Picture::png(Palette palette, u64 block_width, u64 block_height) const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<u32>(width_ * block_width);
  image.height = static_cast<u32>(height_ * block_height);
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = kShades;
  std::vector<u8> pixels(u64{image.width} * image.height);
  u8* out = pixels.data();
  for (u64 row = image.height; row-- > 0;) {
    const u8* shades = &shades_[row / block_height * width_];
    if (block_width == 1) out = std::copy_n(shades, width_, out);
    for (u64 x = 0; block_width > 1 && x < width_; ++x)
      out = std::fill_n(out, block_width, shades[x]);
  }
  // The buffer is large enough even for data that deflate cannot compress.
  std::string bytes(pixels.size() + pixels.size() / 4 + 2 * u64{image.height} + 4096, '\0');
  png_alloc_size_t size = bytes.size();
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0,
                                colours_of(palette).data()) == 0) {
    throw MachineFailure(std::string("cannot encode the picture: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace nimbit
