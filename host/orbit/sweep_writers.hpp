// A sweep's rows in each of their formats, or as a picture.
#pragma once

#include "host/orbit/sweep.hpp"
#include "host/rows/writer.hpp"

namespace nimbit {

// It refers to both arguments.
RowSource rows_of(const SweepJob& job, const SweepOptions& options);

// A Refusal if the format has no meaning for the job.
void check_format(const SweepJob& job, const RowFormat& format, Picker picker);

// Writes the rows, or if the job tallies, rows of a value or a mark and its count. The summary of
// the result has only its count.
RowResult write_sweep(const SweepJob& job, const SweepOptions& options, const RowFormat& format,
                      Output& output, Picker picker = {});

}  // namespace nimbit
