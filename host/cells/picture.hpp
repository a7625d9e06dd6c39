// Draws tables of one or two dimensions.
#pragma once

#include <span>
#include <string>

#include "host/cells/stream.hpp"
#include "host/io/output.hpp"

namespace nimbit {

// Draws the cells as they stream past, so the table is never held in memory.
Report draw_table(const CellStream& cells, unsigned threads, Output& output);

// Draws subsets of one box in reading order: a stripe each for one heap, a panel each for two.
std::string draw_sets(const std::vector<u64>& sizes, std::span<const CellBlock> sets);

}  // namespace nimbit
