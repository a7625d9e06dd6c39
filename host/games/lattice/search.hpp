// Finds a strategy by guessing and proving. It fills a table, guesses a pattern from it, and tries
// to prove the guess on the whole board; on failure it takes a larger table. Only proofs are
// trusted, so guesses may be heuristic. Periodic strategies come first, as they give the quotient.
#pragma once

#include <optional>

#include "host/base/deadline.hpp"
#include "host/games/lattice/strategy.hpp"
#include "host/run/options.hpp"

namespace nimbit::lattice {

struct Search {
  std::optional<Strategy> proved;
  u64 cases = 0;              // how many cases the proof examined
  Vec table;                  // the sizes of the last table filled; empty if none was
  bool is_cut_short = false;  // if false and unproved, the next table was too big
  std::string reason;         // why there is no proof, and whether anything can be done about it
};

// The forms of strategy that a search tries. Squarefree and periodic strategies give the quotient,
// and polyhedral ones do not.
enum class Forms : u8 { kAll, kWithQuotient };

// The deadline decides only when to give up: a game that is proved always gets the same strategy.
Search find_strategy(const FiniteRules& game, const Deadline& deadline, Forms forms = Forms::kAll);

// Checks a proof independently: the reference compares the strategy with the options of random
// positions, small and large. Returns the number of positions, and throws Mismatch.
u64 verify_strategy(const FiniteRules& game, const Strategy& strategy, const RunOptions& options);

}  // namespace nimbit::lattice
