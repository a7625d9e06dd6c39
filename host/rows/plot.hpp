// Draws the rows of any job as a figure.
#pragma once

#include "host/figure/figure.hpp"
#include "host/rows/source.hpp"

namespace nimbit {

// One statistic is plotted against the key, and the second of two against the first. With none, the
// key is plotted against its rank. The source has at most two statistics.
RowResult plot_rows(const RowSource& source, const RowOptions& options, const figure::Style& style,
                    Output& output);

}  // namespace nimbit
