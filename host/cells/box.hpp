// A box is the set of positions that a table covers. It has a size on each axis, and a cell for
// each position.
#pragma once

#include <vector>

#include "host/base/long_numbers.hpp"
#include "kernels/table/geometry.hpp"

namespace nimbit {

// A position, a step, or the sides of a box, with an entry of any length for each axis.
using LongPoint = std::vector<mpz_class>;

// All digits of the entries, with the separator between them.
std::string join_digits(const LongPoint& point, std::string_view separator);

Point short_point(const LongPoint& position);  // each entry has to fit a word

// No more cells than this can be filled or written.
inline constexpr u64 kMostCells = u64{1} << 60;

const mpz_class& longest_side();  // 10^1000

// Both throw a Refusal past kMostCells.
u64 count_cells(const std::vector<u64>& sizes);
std::vector<u64> short_sides(const LongPoint& sides);

}  // namespace nimbit
