// Writes the rows of a tally, each of which is a value or a mark with its count. One run and the
// merge of shards both use it.
#pragma once

#include <string>
#include <vector>

#include "host/io/output.hpp"
#include "host/io/row_format.hpp"

namespace nimbit {

struct Count {
  i128 value;
  u64 count;
};

// The values have to ascend. If the format has an offset, a histogram's values are its indices: the
// rows run from the offset to the largest value, and a value that does not occur has the count 0.
// Returns a note for the user if that leaves out smaller values.
std::vector<std::string> write_tally_rows(std::span<const Count> counts, bool is_histogram,
                                          const RowFormat& format, Output& output);

}  // namespace nimbit
