// Writes several orbits: those of a range of m, or all the cycles of one m's step. The reference
// checks every term, since its step costs less than printing one.
#pragma once

#include "host/orbit/terms.hpp"

namespace nimbit {

// For these two, kLines has an orbit on each line, kBfile numbers all the terms from 1, and kCsv
// and kWords have three numbers for each term: m or the cycle's least member, the index, and the
// term.

// Each orbit goes up to its first 1.
Report write_orbits(Window ms, TermStyle style, const RunOptions& options, Output& output);

// Each cycle starts at its least member, and they come in the order of those.
Report write_cycles(u64 m, TermStyle style, const RunOptions& options, Output& output);

void self_test_terms(Backend backend);

}  // namespace nimbit
