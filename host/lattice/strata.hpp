// A strategy's P-positions as an affine stratification, and as a rational generating function.
#pragma once

#include <optional>

#include "host/base/deadline.hpp"
#include "host/lattice/strategy.hpp"

namespace nimbit::lattice {

// Each of its positions is one offset plus multiples of the generators, in exactly one way.
struct Stratum {
  std::vector<Vec> offsets;
  std::vector<Vec> generators;
};

// The strata are disjoint. None for polyhedral pieces above two dimensions.
std::optional<std::vector<Stratum>> stratify(const Strategy& strategy, const Deadline& deadline);

// Throws Mismatch unless, in a box near the origin, they hold each P-position once and no other.
void check_strata(const std::vector<Stratum>& strata, const Strategy& strategy,
                  std::size_t dimensions);

// In x1, x2, ..., as PARI/GP and SageMath read it.
std::string generating_function(const std::vector<Stratum>& strata);

}  // namespace nimbit::lattice
