// How dark a pixel of a table's picture is, given the mean of the cells that it covers.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

struct Raster {
  u64 width;
  u64 height;
  bool is_averaged;  // a pixel stands for several cells
  bool grundy;
  u64 pixels_for_a_dot = 1024;  // a dot's radius is the longer side over this
  double sampling_error = 0;    // of a pixel's mean, if that is an estimate
};

// The strength of a pixel is base + slope * mean, and 0 if its mean is 0.
struct Shading {
  double base = 0;
  double slope = 0;
};

// Sectors differ in density by a few parts in a hundred, so the means that occur are spread over
// nearly all shades. A few odd pixels are left out, and so is a spread that is only rounding or the
// error of a sample.
template <class Mean>
Shading stretch_contrast(u64 pixels, double sampling_error, Mean mean) {
  constexpr u64 kSamples = 1 << 16;
  constexpr u64 kScatter = 2'654'435'761;  // a prime, so that the samples form no pattern
  constexpr double kLeastSpread = 0.05;    // of the middle value
  constexpr double kLeastErrors = 16;      // the least spread, in sampling errors
  constexpr double kMargin = 0.2;
  std::vector<double> means(std::min(pixels, kSamples));
  for (u64 i = 0; i < means.size(); ++i) means[i] = mean(i * kScatter % pixels);
  std::ranges::sort(means);
  const double low = means[means.size() / 100];
  const double high = means[means.size() - 1 - means.size() / 100];
  const double middle = (low + high) / 2;
  const double spread =
      std::max({high - low, kLeastSpread * middle, kLeastErrors * sampling_error});
  const double slope = (1 - 2 * kMargin) / spread;
  return {0.5 - slope * middle, slope};
}

// The means for which a pixel has the strengths 0 and 1. In a sparse picture, any mean above 0 is
// plainly grey.
struct ShadeRange {
  double low;
  double high;
  bool is_sparse;
};

// Calls paint(x, y, strength) for the pixels whose mean(x * height + y) is not 0.
template <class Mean, class Paint>
ShadeRange shade(Raster raster, Mean mean, Paint paint) {
  constexpr double kFaintest = 0.02;
  constexpr u64 kSquareSide = 32;
  const u64 pixels = raster.width * raster.height;
  double largest = 0;
  u64 inked = 0;
  for (u64 i = 0; i < pixels; ++i) {
    const double value = mean(i);
    largest = std::max(largest, value);
    inked += value > 0 ? 1 : 0;
  }
  // In a sparse picture, a lone P-position in a pixel of many cells is still plainly grey. Where
  // there are few, each is a dot that survives printing at a quarter of the size.
  const bool is_dense = raster.is_averaged && inked > pixels / 2;
  const bool is_sparse = raster.is_averaged && !is_dense && !raster.grundy;
  const u64 radius = is_sparse && inked < pixels / 256
                         ? std::max(raster.width, raster.height) / raster.pixels_for_a_dot
                         : 0;
  const double faintest = is_sparse ? 0.45 : 0;
  const Shading stretched =
      is_dense ? stretch_contrast(pixels, raster.sampling_error, mean) : Shading();
  const auto shade_pixel = [&](u64 x, u64 y) {
    const double value = mean(x * raster.height + y);
    if (value == 0) return;
    if (is_dense) return paint(x, y, std::max(stretched.base + stretched.slope * value, kFaintest));
    const double strength = radius > 0 ? 1 : faintest + (1 - faintest) * value / largest;
    for (u64 near_x = minus_or_zero(x, radius); near_x < std::min(x + radius + 1, raster.width);
         ++near_x) {
      for (u64 near_y = minus_or_zero(y, radius); near_y < std::min(y + radius + 1, raster.height);
           ++near_y)
        paint(near_x, near_y, strength);
    }
  };
  // Means lie in columns and pixels in rows, so a small square of both stays in the cache.
  for (u64 left = 0; left < raster.width; left += kSquareSide) {
    for (u64 y = 0; y < raster.height; ++y) {
      for (u64 x = left; x < std::min(left + kSquareSide, raster.width); ++x) shade_pixel(x, y);
    }
  }
  if (!is_dense) return {0, largest, is_sparse};
  return {-stretched.base / stretched.slope, (1 - stretched.base) / stretched.slope, false};
}

}  // namespace nimbit
