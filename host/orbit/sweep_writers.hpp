// A sweep's rows as text or as a picture.
#pragma once

#include <optional>

#include "host/base/format.hpp"
#include "host/orbit/sweep.hpp"

namespace nimbit {

// A Refusal if the format has no meaning for the job.
void check_format(const SweepJob& job, Format format, bool filtered);

Report write_sweep(const SweepJob& job, const SweepOptions& options, Format format, Output& output,
                   std::optional<RowFilter::Kind> filter = {});

std::string csv_header(const SweepJob& job);

// Writes a line for each row: its key - shift and then its values, separated by `separator`.
void format_rows(const Rows& rows, char separator, u64 shift, Text& text);

// A lower bound on the size of the output. For a selection it rests on the density of the primes.
double least_text_bytes(const SweepJob& job);

}  // namespace nimbit
