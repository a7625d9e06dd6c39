// Checks a tree, and what is read from it, without the code that built or read it.
//
// A tree is right if the root's faces are off the board, every larger block's halves fit together,
// and every leaf follows from its faces. The first two are always checked in full, and so are the
// leaves unless they are many. Every check throws Mismatch.
#pragma once

#include "host/games/subtraction/blocks/regions.hpp"
#include "host/run/options.hpp"

namespace nimbit::blocks {

// Also compares a corner with the reference's table, and tests the rule at far cells whose options
// lie across the edges of large blocks. Returns how many blocks were checked.
u64 check_tree(const Tree& tree, const RunOptions& options);

// Finds one cell by the plainest descent.
Value value_at(const Tree& tree, const LongPoint& position);

// Compares values that were read, from the cell `first` of the selection on, with value_at(): all
// of them for as long as `seconds` lasts, and then a sample.
void check_values(const Tree& tree, const Selection& cells, u64 first,
                  std::span<const Value> values, double seconds, u64 seed);

// The counts have to add up to the number of cells, and to be the sum of two parts' counts. The
// counts of a small part are compared with value_at().
void check_histogram(const Tree& tree, const Selection& cells, const Histogram& histogram,
                     const Deadline& deadline, u64 seed);

// Compares the mean of all cells of a picture with the one that their counts give. A cell with the
// value v counts as weights[v].
void check_mean(double mean, const Histogram& histogram, std::span<const float> weights);

}  // namespace nimbit::blocks
