#include "host/cells/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/io/picture.hpp"

namespace nimbit {
namespace {

constexpr u64 kScaledUpSide = 1024;
constexpr u64 kLineHeight = 64;

template <class Mean>
std::string draw(Raster raster, bool is_line, Mean mean) {
  Picture picture(raster.width, raster.height);
  shade(raster, mean, [&](u64 x, u64 y, double strength) { picture.set(x, y, strength); });
  const u64 scale = std::max<u64>(kScaledUpSide / std::max(raster.width, raster.height), 1);
  return picture.png(raster.grundy ? Palette::kRamp : Palette::kInk, scale,
                     is_line ? kLineHeight : scale);
}

void fill_rectangle(Picture& picture, u64 left, u64 bottom, u64 width, u64 height,
                    double strength) {
  for (u64 y = bottom; y < bottom + height; ++y) {
    for (u64 x = left; x < left + width; ++x) picture.set(x, y, strength);
  }
}

}  // namespace

Report draw_table(const CellStream& cells, unsigned threads, Output& output) {
  const TableShape& shape = cells.shape;
  Density density(shape.sizes, kLargestPictureSide);
  Report report = add_up(cells, threads, density);
  output.write(draw(density.raster(shape.grundy), shape.sizes.size() == 1, density.means()));
  return report;
}

PixelMeans::PixelMeans(const LongPoint& sides)
    : width(PixelRuns(sides[0]).pixels),
      height(sides.size() == 1 ? 1 : PixelRuns(sides[1]).pixels),
      is_line(sides.size() == 1),
      means(width * height) {}

std::string describe_sampling(const PixelMeans& picture) {
  return fmt::format("means are sampled at scattered places, with a standard error of {:.1g}",
                     picture.sampling_error.value());
}

std::string draw_means(const PixelMeans& picture, bool grundy) {
  Raster raster{picture.width, picture.height, true, grundy};
  raster.sampling_error = picture.sampling_error.value_or(0);
  return draw(raster, picture.is_line,
              [&](u64 i) { return static_cast<double>(picture.means[i]); });
}

std::string draw_sets(const std::vector<u64>& sizes, std::span<const CellBlock> sets) {
  constexpr u64 kGutter = 6;
  constexpr u64 kStripeHeight = 24;
  constexpr u64 kPanelSide = 400;
  constexpr double kGutterShade = 0.2;
  const bool stripes = sizes.size() == 1;
  // The grid of panels is about twice as wide as it is tall.
  const u64 across =
      stripes ? 1
              : std::min<u64>(
                    sets.size(),
                    static_cast<u64>(std::ceil(std::sqrt(2.0 * static_cast<double>(sets.size())))));
  const u64 down = divide_up(sets.size(), across);
  const u64 largest_side = std::max<u64>(kLargestPictureSide / across, 64);
  const Density empty(sizes, largest_side);
  const u64 scale = std::max<u64>(
      (stripes ? kScaledUpSide : kPanelSide) / std::max(empty.width(), empty.height()), 1);
  const u64 scale_up = stripes ? kStripeHeight : scale;
  const u64 width = empty.width() * scale + kGutter;
  const u64 height = empty.height() * scale_up + kGutter;
  if (down * height > 16 * kLargestPictureSide)
    throw Refusal("one picture cannot hold so many iterates", "lower `steps`");
  Picture picture(across * width + kGutter, down * height + kGutter);
  fill_rectangle(picture, 0, 0, across * width + kGutter, down * height + kGutter, kGutterShade);
  for (u64 i = 0; i < sets.size(); ++i) {
    const u64 left = i % across * width + kGutter;
    const u64 bottom = (down - 1 - i / across) * height + kGutter;
    fill_rectangle(picture, left, bottom, width - kGutter, height - kGutter, 0);
    Density density = empty;
    density.add(sets[i], false, sets[i].first(), sets[i].end());
    shade(density.raster(false), density.means(), [&](u64 x, u64 y, double strength) {
      fill_rectangle(picture, left + x * scale, bottom + y * scale_up, scale, scale_up, strength);
    });
  }
  return picture.png(Palette::kInk);
}

}  // namespace nimbit
