// Finds the sectors of a game by guessing and proving. The guess comes from a table of blocks with
// a side of 2^30 to 2^60, where even a thin sector is far wider than its pattern and its strips.
#pragma once

#include <optional>

#include "host/games/lattice/strategy.hpp"
#include "host/games/sectors/description.hpp"
#include "host/include/nimbit/solve.hpp"
#include "host/run/options.hpp"

namespace nimbit::sectors {

// Why the method is not for this game, as in "it has defeated positions"; none if it is.
std::optional<std::string> obstacle(const FiniteRules& game);

struct Search {
  std::optional<Description> proved;
  u64 cases = 0;         // how many the proof examined
  std::string reason{};  // why nothing was proved
};

// The memory that the blocks of a search may take.
double usual_bytes();

// The limits decide only when to give up: a game that is proved always gets the same description.
Search find_sectors(const FiniteRules& rules, const Deadline& deadline,
                    double most_bytes = usual_bytes());

// Finds the sectors of the outcomes of a game whose strategy another method has proved.
Search sectors_of(const FiniteRules& rules, const lattice::Strategy& strategy,
                  const Deadline& deadline);

// The sectors as a paper would list them: walls, lattices and densities, without the strips.
std::vector<Sector> list_sectors(const Description& description);

// A proved periodic strategy of two heaps has one sector, which needs no proof of its own.
Sector only_sector(const lattice::Folding& folding, const Deadline& deadline);

// Checks a proof independently. The reference fills a corner of the table, and compares the values
// of far positions with their options, in the sectors and beside each wall. Returns the number of
// positions, and throws Mismatch.
u64 verify_sectors(const FiniteRules& rules, const Description& description,
                   const RunOptions& options);

}  // namespace nimbit::sectors
