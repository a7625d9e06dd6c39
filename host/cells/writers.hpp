// A stream of cells in each of the output formats.
#pragma once

#include <span>

#include "host/base/format.hpp"
#include "host/cells/stream.hpp"
#include "host/io/output.hpp"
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

// Writes the first `terms` cells by antidiagonals, as a b-file. It stops at the main antidiagonal.
Report write_antidiagonals(const CellStream& square, u64 terms, unsigned threads, Output& output);

// Draws a table of one or two dimensions as its cells stream past, so it is never held in memory.
Report draw_table(const CellStream& cells, unsigned threads, Output& output);

// Draws subsets of one box in reading order: a stripe each for one heap, a panel each for two.
std::string draw_sets(const std::vector<u64>& sizes, std::span<const CellBlock> sets);

TableResult summarise_cells(const CellStream& cells);

}  // namespace nimbit
