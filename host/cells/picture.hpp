// Draws tables of one or two dimensions as bare PNG files, with a pixel for each cell if they fit.
#pragma once

#include <span>

#include "host/cells/density.hpp"
#include "host/io/output.hpp"

namespace nimbit {

// The mean value in each pixel of a picture, all 0 at first.
struct PixelMeans {
  explicit PixelMeans(const LongPoint& sides);

  u64 width;
  u64 height;
  bool is_line;              // the table has one dimension
  std::vector<float> means;  // in C order

  // Set if the means are estimates from samples. It is the standard error of one pixel's mean.
  std::optional<double> sampling_error{};
};

// Tells the user that the means are sampled, and how far off they may be.
std::string describe_sampling(const PixelMeans& picture);

Report draw_table(const CellStream& cells, unsigned threads, Output& output);

// The next two return a PNG. This one draws means that were found without reading every cell.
std::string draw_means(const PixelMeans& picture, bool grundy);

// Draws subsets of one box in reading order: a stripe each for one heap, a panel each for two.
std::string draw_sets(const std::vector<u64>& sizes, std::span<const CellBlock> sets);

}  // namespace nimbit
