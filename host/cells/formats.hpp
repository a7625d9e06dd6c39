// The formats that follow a table's C order, so that any range of cells can be encoded alone.
#pragma once

#include <functional>
#include <string>

#include "host/base/format.hpp"
#include "host/cells/stream.hpp"
#include "host/io/text.hpp"

namespace nimbit {

struct CellFormat {
  std::string header;
  double least_bytes;  // of the whole table
  u64 piece_cells;     // how many make about a megabyte
  std::function<void(const CellBlock& block, u64 first, u64 end, Text& text)> put;
};

// The encoder for rows, csv, grid, npy or a one-heap b-file. `shape` must outlive it.
CellFormat cell_format(const TableShape& shape, Format format, bool packed);

// The encoder for positions, which takes only the cells that are 1. `shape` must outlive it.
struct PositionsFormat {
  double least_bytes;
  u64 piece_cells;
  std::function<void(std::span<const u64> cells, Text& text)> put;
};

PositionsFormat positions_format(const TableShape& shape);

}  // namespace nimbit
