// A stream of cells in each of the output formats.
#pragma once

#include "host/base/format.hpp"
#include "host/cells/picture.hpp"
#include "host/run/row_filter.hpp"

namespace nimbit {

struct TableFormat {
  Format format;
  bool packed = false;
  std::optional<RowFilter::Kind> filter{};
};

Format default_format(std::size_t dimensions, bool grundy);

// A Refusal if the format has no meaning for such a table.
void check_format(std::size_t dimensions, bool grundy, TableFormat format);

Report write_cells(const CellStream& cells, TableFormat format, unsigned threads, Output& output);

TableResult summarise_cells(const CellStream& cells);

}  // namespace nimbit
