// The methods for lattice games. Its strategies also serve finite subtraction games.
#pragma once

#include "host/lattice/game.hpp"
#include "host/solve/method.hpp"

namespace nimbit::solver {

// Ascending.
Sum options_of(const lattice::Game& game, const Position& position);

// For sums in normal play, and for one position.
std::vector<Method> lattice_methods(const lattice::Game& game);

// None where no search for Grundy values stands a chance.
std::optional<Method> strategy_method(const lattice::Game& game, bool grundy);

}  // namespace nimbit::solver
