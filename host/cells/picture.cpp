// Draws tables of one or two dimensions.
#include <algorithm>
#include <cmath>

#include "host/base/machine.hpp"
#include "host/cells/writers.hpp"
#include "host/io/picture.hpp"
#include "host/run/thread_pool.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/cpu/row_bits.hpp"

namespace nimbit {
namespace {

constexpr u64 kLargestSide = 4096;
constexpr u64 kScaledUpSide = 1024;
constexpr u64 kStripHeight = 64;

// One side of the box, cut into runs of cells that share a pixel.
struct Axis {
  Axis(u64 side, u64 most_pixels)
      : cells(side), run(divide_up(side, most_pixels)), pixels(divide_up(side, run)) {}

  u64 cells;
  u64 run;
  u64 pixels;

  [[nodiscard]] u64 cells_in(u64 pixel) const { return lesser(run, cells - pixel * run); }
};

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

  // Calls paint(x, y, strength) for the pixels that are not 0. The densest, or the one of largest
  // mean value, has strength 1.
  template <class Paint>
  void shade(bool grundy, Paint paint) const {
    double largest = 0;
    for (u64 i = 0; i < sums_.size(); ++i) largest = std::max(largest, mean(i));
    const u64 inked = sums_.size() - static_cast<u64>(std::ranges::count(sums_, 0));
    // A lone P-position in a pixel of many cells is still plainly grey, and where there are few,
    // each is a dot that survives printing at a quarter of the size.
    const bool scaled_down = !grundy && (x_.run > 1 || y_.run > 1);
    const double faintest = scaled_down && inked < sums_.size() ? 0.45 : 0;
    const u64 radius =
        scaled_down && inked < sums_.size() / 256 ? std::max(width(), height()) / 1024 : 0;
    for (u64 i = 0; i < sums_.size(); ++i) {
      if (sums_[i] == 0) continue;
      const double strength = radius > 0 ? 1 : faintest + (1 - faintest) * mean(i) / largest;
      const u64 x = i / y_.pixels;
      const u64 y = i % y_.pixels;
      for (u64 near_x = minus_or_zero(x, radius); near_x < std::min(x + radius + 1, width());
           ++near_x) {
        for (u64 near_y = minus_or_zero(y, radius); near_y < std::min(y + radius + 1, height());
             ++near_y) {
          paint(near_x, near_y, strength);
        }
      }
    }
  }

 private:
  [[nodiscard]] double mean(u64 i) const {
    return static_cast<double>(sums_[i]) /
           static_cast<double>(x_.cells_in(i / y_.pixels) * y_.cells_in(i % y_.pixels));
  }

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
  Density density(shape.sizes, kLargestSide);
  const SavedState kept(cells.journal, "picture", [&](Archive& archive) { density.list(archive); });
  ThreadPool pool(threads);
  Report report =
      cells.run([&](const CellBlock& block) { density.add(block, shape.grundy, pool); });
  Picture picture(density.width(), density.height());
  density.shade(shape.grundy, [&](u64 x, u64 y, double strength) { picture.set(x, y, strength); });
  const u64 scale = std::max<u64>(kScaledUpSide / std::max(density.width(), density.height()), 1);
  output.write(picture.png(shape.grundy ? Palette::kRamp : Palette::kInk, scale,
                           shape.sizes.size() == 1 ? kStripHeight : scale));
  return report;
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
  const u64 largest_side = std::max<u64>(kLargestSide / across, 64);
  const Density empty(sizes, largest_side);
  const u64 scale = std::max<u64>(
      (stripes ? kScaledUpSide : kPanelSide) / std::max(empty.width(), empty.height()), 1);
  const u64 scale_up = stripes ? kStripeHeight : scale;
  const u64 width = empty.width() * scale + kGutter;
  const u64 height = empty.height() * scale_up + kGutter;
  if (down * height > 16 * kLargestSide)
    throw Refusal("one picture cannot hold so many iterates", "lower `steps`");
  Picture picture(across * width + kGutter, down * height + kGutter);
  fill_rectangle(picture, 0, 0, across * width + kGutter, down * height + kGutter, kGutterShade);
  for (u64 i = 0; i < sets.size(); ++i) {
    const u64 left = i % across * width + kGutter;
    const u64 bottom = (down - 1 - i / across) * height + kGutter;
    fill_rectangle(picture, left, bottom, width - kGutter, height - kGutter, 0);
    Density density = empty;
    density.add(sets[i], false, sets[i].first(), sets[i].end());
    density.shade(false, [&](u64 x, u64 y, double strength) {
      fill_rectangle(picture, left + x * scale, bottom + y * scale_up, scale, scale_up, strength);
    });
  }
  return picture.png(Palette::kInk);
}

}  // namespace nimbit
