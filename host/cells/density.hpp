// Reduces a table of one or two dimensions to pixels. Along a long side, a pixel covers several
// cells.
#pragma once

#include "host/base/machine.hpp"
#include "host/cells/shading.hpp"
#include "host/cells/stream.hpp"
#include "host/run/thread_pool.hpp"
#include "kernels/table/block_totals.hpp"

namespace nimbit {

inline constexpr u64 kLargestPictureSide = 4096;

// One side of the box, cut into runs of cells that share a pixel. The last run may be shorter.
struct PixelRuns {
  explicit PixelRuns(const mpz_class& cells, u64 most_pixels = kLargestPictureSide)
      : run((cells + most_pixels - 1) / most_pixels),
        pixels(mpz_class((cells + run - 1) / run).get_ui()) {}

  mpz_class run;
  u64 pixels;
};

// PixelRuns for a side that can be read.
struct PixelAxis {
  PixelAxis(u64 side, u64 most_pixels)
      : cells(side), run(PixelRuns(side, most_pixels).run.get_ui()), pixels(divide_up(side, run)) {}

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
    const PixelAxis& along = y_.cells == 1 ? x_ : y_;
    for (u64 cell = first; cell < end;) {
      // Words without a P-position are skipped, and most words of a sparse table have none.
      if (!grundy && block.bits(0, cell) == 0) {
        const u64 word = next_nonzero(block.plane(0), (cell - block.first()) / 64 + 1,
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

  void add_one(u64 cell) {
    ++sums_[cell / y_.cells / x_.run * y_.pixels + cell % y_.cells / y_.run];
  }

  [[nodiscard]] Raster raster(bool grundy) const {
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
  PixelAxis x_;
  PixelAxis y_;
  std::vector<u64> sums_;
};

// Adds up the cells as they stream past, so the table is never held in memory.
inline Report add_up(const CellStream& cells, unsigned threads, Density& density) {
  const SavedState kept(cells.journal, "picture", [&](Archive& archive) { density.list(archive); });
  if (cells.list_ones) {
    return cells.list_ones([&](std::span<const u64> ones, u64 /*end*/) {
      for (const u64 cell : ones) density.add_one(cell);
    });
  }
  ThreadPool pool(threads);
  return cells.run([&](const CellBlock& block) { density.add(block, cells.shape.grundy, pool); });
}

}  // namespace nimbit
