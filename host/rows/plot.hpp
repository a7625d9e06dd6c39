// Draws the rows of any job as a figure.
#pragma once

#include "host/figure/figure.hpp"
#include "host/rows/writer.hpp"

namespace nimbit {

// A Refusal unless the rows have at most two statistics.
void check_plot(const RowSource& source, Picker picker);

// One statistic is plotted against the key, and the second of two against the first. With none, the
// key is plotted against its rank.
RowResult plot_rows(const RowSource& source, const figure::Style& style, Picker picker,
                    Output& output);

}  // namespace nimbit
