// Figures of counts. Both functions return the bytes of the file.
#pragma once

#include "host/figure/figure.hpp"

namespace nimbit::figure {

// The counts of values, which ascend, as bars. Where they span too many, each bar has several.
std::string draw_histogram(const std::vector<std::pair<i128, i128>>& counts,
                           const std::string& name, const Style& style);

// Pairs of a bound and the count up to that bound, as dots with a line through them. With `log`,
// both axes are logarithmic.
std::string draw_cumulative_counts(std::vector<std::pair<i128, i128>> counts,
                                   const std::string& name, Style style);

}  // namespace nimbit::figure
