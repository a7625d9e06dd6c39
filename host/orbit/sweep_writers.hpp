// A sweep's rows in each of their formats, or as a picture.
#pragma once

#include "host/io/row_format.hpp"
#include "host/orbit/sweep.hpp"

namespace nimbit {

using Picker = std::optional<RowFilter::Kind>;

// A Refusal if the format has no meaning for the job.
void check_format(const SweepJob& job, const RowFormat& format, Picker picker);

// Writes the rows, or if the job tallies, rows of a value or a mark and its count. The summary of
// the result has only its count.
SweepResult write_sweep(const SweepJob& job, const SweepOptions& options, const RowFormat& format,
                        Output& output, Picker picker = {});

// The names of those rows' fields.
std::vector<std::string> field_names(const SweepJob& job);

// The rows of a tally. Their keys are their places, and they have the two fields as columns.
Rows rows_of_tally(const Query& query, const Histogram& tally);

}  // namespace nimbit
