// Checks every cell of a table that nimbit or NumPy saved.
#pragma once

#include "host/check/verdict.hpp"
#include "host/games/cell_stream.hpp"
#include "host/io/file.hpp"

namespace nimbit {

struct NpyClaim {
  TableMaker game;
  std::vector<u64> sizes{};  // if empty, the array's shape
  bool packed = false;       // taken as so, too, if `sizes` and the shape say so
};

// All cells before the first that differs from the game's table are right, so that one is also the
// first that does not follow from its options.
Verdict check_npy(const File& file, const NpyClaim& claim);

}  // namespace nimbit
