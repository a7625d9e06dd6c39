// Seeded random lattice games.
#pragma once

#include "host/base/errors.hpp"
#include "host/games/lattice/game.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {

// The game has one to four dimensions. All games above two, and some others, are squarefree.
inline lattice::Game random_lattice_game(Random& random) {
  while (true) {
    const std::size_t dimensions =
        std::array<std::size_t, 8>{1, 2, 2, 2, 2, 2, 3, 4}[random.between(0, 7)];
    const bool squarefree = dimensions > 2 || random.between(0, 4) == 0;
    std::vector<lattice::Vec> rules(random.between(1, dimensions + 2), lattice::Vec(dimensions));
    for (lattice::Vec& rule : rules) {
      for (i64& entry : rule)
        entry = static_cast<i64>(random.between(0, squarefree ? 1 : dimensions == 1 ? 12 : 3)) - 1;
      if (squarefree) rule[random.between(0, dimensions - 1)] = 1;
    }
    std::vector<lattice::Vec> defeated;
    if (random.between(0, 4) == 0) defeated.emplace_back(dimensions);
    try {
      return lattice::make_game(dimensions, rules, defeated, random.between(0, 2) == 0);
    } catch (const Refusal&) {
    }
  }
}

}  // namespace nimbit::test
