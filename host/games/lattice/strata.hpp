// Writes a strategy's P-positions as an affine stratification: a finite disjoint union of sets
// offset + N g_1 + ... + N g_k, whose generators g_i are linearly independent. Each set is a
// product of geometric series, so the strata give a rational generating function.
#pragma once

#include <map>

#include <functional>
#include <optional>

#include "host/base/deadline.hpp"
#include "host/games/lattice/strategy.hpp"

namespace nimbit::lattice {

struct Stratum {
  std::vector<Vec> offsets;
  std::vector<Vec> generators;
};

using Offsets = std::map<std::vector<Vec>, std::vector<Vec>>;  // for each list of generators

// Sorts the offsets, and the strata by their number of generators. Empty strata are left out.
std::vector<Stratum> as_strata(Offsets offsets);

// Returns none for a polyhedral strategy in more than two dimensions. It checks the strata too.
std::optional<std::vector<Stratum>> stratify(const Strategy& strategy, const Deadline& deadline);

// Throws Mismatch unless, in a box, the strata cover each P-position once and nothing else.
void check_strata(const std::vector<Stratum>& strata, const Vec& sizes,
                  const std::function<bool(const Vec&)>& is_p);

// Writes it in the variables x1, x2, ..., in a syntax that PARI/GP and SageMath read.
std::string generating_function(const std::vector<Stratum>& strata);

}  // namespace nimbit::lattice
