#include "host/games/table_picture.hpp"

#include "host/io/picture.hpp"
#include "host/run/machine.hpp"

namespace nimbit {
namespace {

constexpr u64 kLargestSide = 4096;
constexpr u64 kScaledUpSide = 1024;
constexpr u64 kStripHeight = 64;

}  // namespace

TablePicture::Axis::Axis(u64 side)
    : cells(side), run(divide_up(side, kLargestSide)), pixels(divide_up(side, run)) {}

TablePicture::TablePicture(const TableJob& job)
    : grundy_(job.grundy),
      strip_(job.sizes.size() == 1),
      x_(job.sizes[0]),
      y_(strip_ ? 1 : job.sizes[1]) {
  require_memory(12.0 * static_cast<double>(x_.pixels * y_.pixels), "this picture",
                 "make the box smaller");
  sums_.resize(x_.pixels * y_.pixels);
}

void TablePicture::add(const CellBlock& block) {
  for (u64 cell = block.first(); cell < block.end();) {
    const u64 x = cell / y_.cells / x_.run;
    if (y_.cells == 1) {
      const u64 end = std::min(block.end(), (x + 1) * x_.run);
      sums_[x] += block.sum(cell, end);
      cell = end;
      continue;
    }
    const u64 row = cell - cell % y_.cells;
    const u64 row_end = std::min(block.end(), row + y_.cells);
    for (u64 y = (cell - row) / y_.run; cell < row_end; ++y) {
      const u64 end = std::min(row_end, row + (y + 1) * y_.run);
      sums_[x * y_.pixels + y] += block.sum(cell, end);
      cell = end;
    }
  }
}

double TablePicture::mean(u64 x, u64 y) const {
  return static_cast<double>(sums_[x * y_.pixels + y]) /
         static_cast<double>(x_.cells_in(x) * y_.cells_in(y));
}

// The densest pixel is black, or the one of largest mean value the lightest.
std::string TablePicture::png() const {
  double largest = 0;
  for (u64 x = 0; x < x_.pixels; ++x) {
    for (u64 y = 0; y < y_.pixels; ++y) largest = std::max(largest, mean(x, y));
  }
  Picture picture(x_.pixels, y_.pixels);
  for (u64 x = 0; x < x_.pixels && largest > 0; ++x) {
    for (u64 y = 0; y < y_.pixels; ++y) picture.set(x, y, mean(x, y) / largest);
  }
  const u64 scale = std::max<u64>(kScaledUpSide / std::max(x_.pixels, y_.pixels), 1);
  return picture.png(grundy_ ? Palette::kRamp : Palette::kInk, scale,
                     strip_ ? kStripHeight : scale);
}

}  // namespace nimbit
