// A census's rows as text.
#pragma once

#include "host/base/format.hpp"
#include "host/games/census/census.hpp"

namespace nimbit {

inline constexpr const char* kCensusCsvHeader = "moves,period,preperiod\n";

void check_census_format(Format format);

// With `records`, it writes only the rows whose period is longer than all before.
Report write_census(const CensusJob& job, const CensusOptions& options, Format format, bool records,
                    Output& output);

}  // namespace nimbit
