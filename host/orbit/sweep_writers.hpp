// A sweep's rows as text or as a picture.
#pragma once

#include <optional>

#include "host/io/format.hpp"
#include "host/orbit/sweep.hpp"

namespace nimbit {

// A Refusal if the format has no meaning for the job.
void check_format(const SweepJob& job, Format format, bool filtered);

RunReport write_sweep(const SweepJob& job, const SweepOptions& options, Format format,
                      Output& output, std::optional<RowFilter::Kind> filter = {});

std::string csv_header(const SweepJob& job);

// A row for each, with `separator` between m and the values, and `shift` taken off m.
void format_rows(const Rows& rows, char separator, u64 shift, Text& text);

// No fewer bytes than this will be written, to within the spread of the primes.
double least_text_bytes(const SweepJob& job);

}  // namespace nimbit
