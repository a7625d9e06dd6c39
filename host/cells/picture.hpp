// Draws tables of one or two dimensions.
#pragma once

#include <span>
#include <string>

#include "host/cells/stream.hpp"

namespace nimbit {

struct Drawing {
  std::string png;
  Report report;
};

// Draws the cells as they stream past, so the table is never held in memory.
Drawing draw_table(const CellStream& cells, unsigned threads);

// Draws subsets of one box in reading order: a stripe each for one heap, a panel each for two.
std::string draw_sets(const std::vector<u64>& sizes, std::span<const CellBlock> sets);

}  // namespace nimbit
