// Draws tables of one or two dimensions. Along a long side, a pixel shows the mean of several
// cells.
#pragma once

#include <span>

#include "host/cells/stream.hpp"
#include "host/io/output.hpp"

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

// The mean value in each pixel of a picture, all 0 at first.
struct PixelMeans {
  explicit PixelMeans(const LongPoint& sides);

  u64 width;
  u64 height;
  bool is_strip;             // the table has one dimension
  std::vector<float> means;  // in C order
};

// Draws the cells as they stream past, so the table is never held in memory.
Report draw_table(const CellStream& cells, unsigned threads, Output& output);

// The next two return a PNG. This one draws means that were found without reading every cell.
std::string draw_means(const PixelMeans& picture, bool grundy);

// Draws subsets of one box in reading order: a stripe each for one heap, a panel each for two.
std::string draw_sets(const std::vector<u64>& sizes, std::span<const CellBlock> sets);

}  // namespace nimbit
