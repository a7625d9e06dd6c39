// Looks for a strategy: guesses from ever larger tables until the checker proves a guess.
#pragma once

#include <optional>

#include "host/base/deadline.hpp"
#include "host/lattice/strategy.hpp"
#include "host/run/options.hpp"

namespace nimbit::lattice {

struct Search {
  std::optional<Strategy> proved;
  u64 cases = 0;             // that the proof examined
  Vec table;                 // the sizes of the last one that was filled; empty if none was
  bool out_of_time = false;  // without a proof: else the next table was too big

  // Why there is no proof, and whether anything can be done about it.
  [[nodiscard]] std::string excuse() const;
};

// The time only decides when it gives up: a game that is proved always gets the same strategy.
Search find_strategy(const Game& game, const Deadline& deadline);

// A second opinion on the checker: has the reference hold the strategy against the options of
// positions near and far. Returns their number, and throws Mismatch.
u64 verify_strategy(const Game& game, const Strategy& strategy, const RunOptions& options);

}  // namespace nimbit::lattice
