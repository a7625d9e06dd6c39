#include "host/cells/picture.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/machine.hpp"
#include "host/io/picture.hpp"
#include "host/run/thread_pool.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/cpu/row_bits.hpp"

namespace nimbit {
namespace {

constexpr u64 kScaledUpSide = 1024;
constexpr u64 kStripHeight = 64;

// PixelRuns for a side that can be read.
struct Axis {
  Axis(u64 side, u64 most_pixels)
      : cells(side), run(PixelRuns(side, most_pixels).run.get_ui()), pixels(divide_up(side, run)) {}

  u64 cells;
  u64 run;
  u64 pixels;

  [[nodiscard]] u64 cells_in(u64 pixel) const { return lesser(run, cells - pixel * run); }
};

struct Canvas {
  u64 width;
  u64 height;
  bool is_averaged;  // a pixel stands for several cells
  bool grundy;
};

// The strength of a pixel is base + slope * mean, and 0 if its mean is 0.
struct Shading {
  double base = 0;
  double slope = 0;
};

// Sectors differ in density by a few parts in a hundred, so the means that occur are spread over
// nearly all shades. A few odd pixels are left out, and so is a spread that is only rounding.
template <class Mean>
Shading stretch_contrast(u64 pixels, Mean mean) {
  constexpr u64 kSamples = 1 << 16;
  constexpr u64 kScatter = 2'654'435'761;  // a prime, so that the samples form no pattern
  constexpr double kLeastSpread = 0.05;    // of the middle value
  constexpr double kMargin = 0.2;
  std::vector<double> means(std::min(pixels, kSamples));
  for (u64 i = 0; i < means.size(); ++i) means[i] = mean(i * kScatter % pixels);
  std::ranges::sort(means);
  const double low = means[means.size() / 100];
  const double high = means[means.size() - 1 - means.size() / 100];
  const double middle = (low + high) / 2;
  const double slope = (1 - 2 * kMargin) / std::max(high - low, kLeastSpread * middle);
  return {0.5 - slope * middle, slope};
}

// Calls paint(x, y, strength) for the pixels whose mean(x * height + y) is not 0.
template <class Mean, class Paint>
void shade(Canvas canvas, Mean mean, Paint paint) {
  constexpr double kFaintest = 0.02;
  constexpr u64 kSquareSide = 32;
  const u64 pixels = canvas.width * canvas.height;
  double largest = 0;
  u64 inked = 0;
  for (u64 i = 0; i < pixels; ++i) {
    const double value = mean(i);
    largest = std::max(largest, value);
    inked += value > 0 ? 1 : 0;
  }
  // In a sparse picture, a lone P-position in a pixel of many cells is still plainly grey. Where
  // there are few, each is a dot that survives printing at a quarter of the size.
  const bool is_dense = canvas.is_averaged && inked > pixels / 2;
  const bool is_sparse = canvas.is_averaged && !is_dense && !canvas.grundy;
  const u64 radius =
      is_sparse && inked < pixels / 256 ? std::max(canvas.width, canvas.height) / 1024 : 0;
  const double faintest = is_sparse ? 0.45 : 0;
  const Shading stretched = is_dense ? stretch_contrast(pixels, mean) : Shading();
  const auto shade_pixel = [&](u64 x, u64 y) {
    const double value = mean(x * canvas.height + y);
    if (value == 0) return;
    if (is_dense) return paint(x, y, std::max(stretched.base + stretched.slope * value, kFaintest));
    const double strength = radius > 0 ? 1 : faintest + (1 - faintest) * value / largest;
    for (u64 near_x = minus_or_zero(x, radius); near_x < std::min(x + radius + 1, canvas.width);
         ++near_x) {
      for (u64 near_y = minus_or_zero(y, radius); near_y < std::min(y + radius + 1, canvas.height);
           ++near_y)
        paint(near_x, near_y, strength);
    }
  };
  // Means lie in columns and pixels in rows, so a small square of both stays in the cache.
  for (u64 left = 0; left < canvas.width; left += kSquareSide) {
    for (u64 y = 0; y < canvas.height; ++y) {
      for (u64 x = left; x < std::min(left + kSquareSide, canvas.width); ++x) shade_pixel(x, y);
    }
  }
}

template <class Mean>
std::string draw(Canvas canvas, bool is_strip, Mean mean) {
  Picture picture(canvas.width, canvas.height);
  shade(canvas, mean, [&](u64 x, u64 y, double strength) { picture.set(x, y, strength); });
  const u64 scale = std::max<u64>(kScaledUpSide / std::max(canvas.width, canvas.height), 1);
  return picture.png(canvas.grundy ? Palette::kRamp : Palette::kInk, scale,
                     is_strip ? kStripHeight : scale);
}

// For each pixel, the sum of the values of the cells that it covers.
class Density {
 public:
  Density(const std::vector<u64>& sizes, u64 largest_side)
      : x_(sizes[0], largest_side), y_(sizes.size() == 1 ? 1 : sizes[1], largest_side) {
    require_memory(12.0 * static_cast<double>(x_.pixels * y_.pixels), "this picture",
                   "make the box smaller");
    sums_.resize(x_.pixels * y_.pixels);
  }

  [[nodiscard]] u64 width() const { return x_.pixels; }
  [[nodiscard]] u64 height() const { return y_.pixels; }

  void list(Archive& archive) { archive.words(sums_); }

  // Threads take whole columns of pixels, so that no two of them add to the same pixel.
  void add(const CellBlock& block, bool grundy, ThreadPool& pool) {
    const u64 column_cells = x_.run * y_.cells;
    const u64 first = block.first() / column_cells;
    const u64 columns = divide_up(block.end(), column_cells) - first;
    const u64 parts = std::min(columns, u64{4} * pool.size());
    const auto start = [&](u64 part) {
      return std::clamp((first + columns * part / parts) * column_cells, block.first(),
                        block.end());
    };
    pool.run(parts, [&](u64 part, unsigned) { add(block, grundy, start(part), start(part + 1)); });
  }

  void add(const CellBlock& block, bool grundy, u64 first, u64 end) {
    constexpr u64 kPixelsAtOnce = 128;
    const Axis& along = y_.cells == 1 ? x_ : y_;
    for (u64 cell = first; cell < end;) {
      // Words without a P-position are skipped, and most words of a sparse table have none.
      if (!grundy && block.bits(0, cell) == 0) {
        const u64 word = cpu::next_nonzero(block.plane(0), (cell - block.first()) / 64 + 1,
                                           divide_up(end - block.first(), 64));
        cell = std::max(cell + 64, block.first() + 64 * word);
        continue;
      }
      const u64 start = cell - cell % along.cells;
      const u64 pixel = (cell - start) / along.run;
      const u64 cut = start + (pixel + 1) * along.run;
      const u64 stop = std::min({end, start + along.cells, cut + kPixelsAtOnce * along.run});
      add_runs(block, cell, stop, cut, along.run,
               &sums_[start / y_.cells / x_.run * y_.pixels + pixel]);
      cell = stop;
    }
  }

  [[nodiscard]] Canvas canvas(bool grundy) const {
    return {width(), height(), x_.run > 1 || y_.run > 1, grundy};
  }

  [[nodiscard]] auto means() const {
    return [this](u64 i) {
      if (sums_[i] == 0) return 0.0;
      return static_cast<double>(sums_[i]) /
             static_cast<double>(x_.cells_in(i / y_.pixels) * y_.cells_in(i % y_.pixels));
    };
  }

 private:
  Axis x_;
  Axis y_;
  std::vector<u64> sums_;
};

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
  const SavedState kept(cells.journal, "picture", [&](Archive& archive) { density.list(archive); });
  ThreadPool pool(threads);
  Report report =
      cells.run([&](const CellBlock& block) { density.add(block, shape.grundy, pool); });
  output.write(draw(density.canvas(shape.grundy), shape.sizes.size() == 1, density.means()));
  return report;
}

PixelMeans::PixelMeans(const LongPoint& sides)
    : width(PixelRuns(sides[0]).pixels),
      height(sides.size() == 1 ? 1 : PixelRuns(sides[1]).pixels),
      is_strip(sides.size() == 1),
      means(width * height) {}

std::string draw_means(const PixelMeans& picture, bool grundy) {
  return draw({picture.width, picture.height, true, grundy}, picture.is_strip,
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
    shade(density.canvas(false), density.means(), [&](u64 x, u64 y, double strength) {
      fill_rectangle(picture, left + x * scale, bottom + y * scale_up, scale, scale_up, strength);
    });
  }
  return picture.png(Palette::kInk);
}

}  // namespace nimbit
