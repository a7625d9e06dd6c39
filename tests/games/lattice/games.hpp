// Seeded random lattice games.
#pragma once

#include "host/base/errors.hpp"
#include "host/games/lattice/game.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {

// The game has one to four dimensions. All games above two, and some others, are squarefree.
inline FiniteRules random_lattice_game(Random& random) {
  while (true) {
    const std::size_t dimensions =
        std::array<std::size_t, 8>{1, 2, 2, 2, 2, 2, 3, 4}[random.between(0, 7)];
    const bool squarefree = dimensions > 2 || random.between(0, 4) == 0;
    std::vector<Vec> rules(random.between(1, dimensions + 2), Vec(dimensions));
    for (Vec& rule : rules) {
      for (i64& entry : rule)
        entry = static_cast<i64>(random.between(0, squarefree ? 1 : dimensions == 1 ? 12 : 3)) - 1;
      if (squarefree) rule[random.between(0, dimensions - 1)] = 1;
    }
    std::vector<Vec> defeated;
    if (random.between(0, 4) == 0) defeated.emplace_back(dimensions);
    try {
      return lattice::validated(
          {dimensions, rules, {.misere = random.between(0, 2) == 0}, defeated});
    } catch (const Refusal&) {
    }
  }
}

}  // namespace nimbit::test
