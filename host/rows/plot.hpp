// Draws the rows of any job as a figure.
#pragma once

#include "host/figure/figure.hpp"
#include "host/rows/source.hpp"

namespace nimbit {

// The last field is plotted against the one before it, or against the first parameter if there is
// one. A lone key is plotted against its rank, and rows that lie in a plane are drawn there.
RowResult plot_rows(const RowSource& source, const RowOptions& options, const figure::Style& style,
                    Output& output);

}  // namespace nimbit
