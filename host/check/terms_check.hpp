// Checks the terms of a sequence, in two passes that each stream: their form, then every term.
#pragma once

#include "host/check/oeis_entry.hpp"
#include "host/check/verdict.hpp"
#include "host/io/file.hpp"

namespace nimbit {

// Each compares with the claim's game if it has one, and else with a sequence of the catalogue.
Verdict check_bfile(const File& file, const Claim& claim, const RunOptions& options);

// A list has one term on each line, or is an OEIS DATA line, with terms separated by commas.
Verdict check_list(const File& file, const Claim& claim, const RunOptions& options);

Verdict check_entry(const File& file, const OeisEntries& entries, const Claim& claim,
                    const RunOptions& options);

}  // namespace nimbit
