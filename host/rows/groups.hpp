// Turns totals into what is printed: the numbers of a summary, or a row for each group.
#pragma once

#include <gmpxx.h>

#include "host/io/output.hpp"
#include "host/io/row_format.hpp"
#include "kernels/rows/totals.hpp"

namespace nimbit {

mpz_class sum_of(const StatTotal& total);

// Such as "count 4, period sum 17 max 6 at 1", for the message of a mismatch. `names` begins with
// the name of the key.
std::string describe_totals(const RowTotals& totals, std::span<const std::string> names);

// The first column has each group's value or mark, ascending, and the second its count. The count
// at a mark is that of all rows up to the mark.
std::vector<Column> groups_of(const Tallying& tallying, const RowTotals& totals);

// If the format has an offset and the groups go `by_value`, those values are the indices: the rows
// run from the offset to the largest value, and a value that does not occur has the count 0.
// Returns a note for the user if that leaves out smaller values.
std::vector<std::string> write_groups(std::span<const Column> groups, bool by_value,
                                      const RowFormat& format, Output& output);

}  // namespace nimbit
