// A check for each form that a file of terms or cells may have. A sequence is checked in two passes
// that each stream: the form of its terms, then every term.
#pragma once

#include "host/check/check.hpp"
#include "host/check/oeis_entry.hpp"
#include "host/io/file.hpp"

namespace nimbit {

// These three compare with the claim's game if it has one, else with a sequence of the catalogue.
Verdict check_bfile(const File& file, const Claim& claim, const RunOptions& options);

// A list has one term on each line, or is an OEIS DATA line, with terms separated by commas.
Verdict check_list(const File& file, const Claim& claim, const RunOptions& options);

Verdict check_entry(const File& file, const OeisEntries& entries, const Claim& claim,
                    const RunOptions& options);

// Checks a table that nimbit or NumPy saved. Refuses a claim that names no game. All cells before
// the first that differs from the game's table are right, so that one is also the first that does
// not follow from its options.
Verdict check_npy(const File& file, const Claim& claim);

// The claim has to name a game. `is_list` says that the file looks like a DATA line.
Verdict check_table_text(const File& file, const Claim& claim, const RunOptions& options,
                         bool is_list);

// The file that `table` writes with `value` has a 1 for each cell of one Grundy value. This throws
// a Refusal if a file that check(claim) found wrong is such a file, and right as that.
void refuse_if_marks(const Claim& claim, const std::function<Verdict(const Claim&)>& check);
[[noreturn]] void refuse_marks(const std::string& evidence);

// Runs a computation that calls add_difference() where the file differs, and keeps its report.
void run_comparison(Verdict& verdict, const std::function<Report()>& compute);

// Ends that computation, unless the claim asks for all differences.
void add_difference(Verdict& verdict, const Claim& claim, Difference difference);

// The same, for a cell of a table. `place` is the file's name, with its line if it has lines.
void add_cell(Verdict& verdict, const Claim& claim, const std::string& place,
              const std::vector<u64>& sizes, u64 cell, Difference difference);

}  // namespace nimbit
