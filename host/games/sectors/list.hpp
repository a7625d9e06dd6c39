// The sectors as a paper would list them: rays, lattices and densities, without the strips.
#pragma once

#include "host/base/deadline.hpp"
#include "host/games/lattice/strategy.hpp"
#include "host/games/sectors/description.hpp"
#include "host/include/nimbit/solve.hpp"

namespace nimbit::sectors {

std::vector<Sector> list_sectors(const Description& description);

// A proved periodic strategy of two heaps has one sector, which needs no proof of its own.
Sector only_sector(const lattice::Folding& folding, const Deadline& deadline);

}  // namespace nimbit::sectors
