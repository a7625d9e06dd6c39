// Checks every cell of a table that nimbit or NumPy saved.
#pragma once

#include "host/check/verdict.hpp"
#include "host/io/file.hpp"

namespace nimbit {

// Refuses a claim that names no game. All cells before the first that differs from the game's table
// are right, so that one is also the first that does not follow from its options.
Verdict check_npy(const File& file, const Claim& claim);

}  // namespace nimbit
