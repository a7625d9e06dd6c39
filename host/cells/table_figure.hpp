// Draws tables of one or two dimensions as figures, with axes and a colour bar.
#pragma once

#include "host/cells/picture.hpp"
#include "host/figure/figure.hpp"

namespace nimbit {

struct TableFigure {
  figure::Style style;
  std::vector<figure::Axis> axes;  // with the table's true coordinates

  // What a cell of 0 and of 1 is, and the latter in the plural, unless cells are Grundy values.
  std::string zero = "N";
  std::string one = "P";
  std::string ones = "P-positions";
};

// Grundy values of one dimension become a scatter plot.
Report draw_table(const CellStream& cells, const TableFigure& figure, unsigned threads,
                  Output& output);

// The next two return the bytes of the file, and are otherwise as in picture.hpp.
std::string draw_means(const PixelMeans& picture, bool grundy, TableFigure figure);
std::string draw_iterates(const std::vector<u64>& sizes, std::span<const CellBlock> sets,
                          const TableFigure& figure);

}  // namespace nimbit
