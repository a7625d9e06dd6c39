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

// The encoder for rows, csv, grid, positions, npy or a one-heap b-file. `shape` must outlive it.
CellFormat cell_format(const TableShape& shape, Format format, bool packed);

}  // namespace nimbit
