// The catalogue's sequences of Wythoff's game. Its P-positions are (floor(n phi), floor(n phi) + n)
// and their mirror images, where phi is the golden ratio, so no table is needed.
#pragma once

#include "host/oeis/bfile.hpp"

namespace nimbit {

// The reference checks the formula by playing the game: for the first 2^20 terms, or with `verify`
// cross or full, for all of them.
BfileResult write_wythoff_terms(WythoffPairs source, u64 offset, Extent extent,
                                const RunOptions& options, Output& output);

}  // namespace nimbit
