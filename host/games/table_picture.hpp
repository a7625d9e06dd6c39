// Draws a table of one or two dimensions as it streams past.
#pragma once

#include <string>
#include <vector>

#include "kernels/table_engine.hpp"

namespace nimbit {

class TablePicture {
 public:
  explicit TablePicture(const TableJob& job);

  void add(const CellBlock& block);

  [[nodiscard]] std::string png() const;

 private:
  // One side of the box, cut into runs of cells that share a pixel.
  struct Axis {
    explicit Axis(u64 side);

    u64 cells;
    u64 run;
    u64 pixels;

    [[nodiscard]] u64 cells_in(u64 pixel) const { return lesser(run, cells - pixel * run); }
  };

  [[nodiscard]] double mean(u64 x, u64 y) const;

  bool grundy_;
  bool strip_;
  Axis x_;
  Axis y_;
  std::vector<u64> sums_;  // of each pixel's values
};

}  // namespace nimbit
