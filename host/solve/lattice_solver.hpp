// The methods for lattice games. Those that use a strategy also serve finite subtraction games.
#pragma once

#include "host/lattice/game.hpp"
#include "host/solve/method.hpp"

namespace nimbit::solver {

Sum options_of(const lattice::Game& game, const Position& position);  // in ascending order

// These methods solve sums in normal play, and single positions in either play.
std::vector<Method> lattice_methods(const lattice::Game& game);

// Returns none if `grundy` is set and the search for such a strategy would be hopeless.
std::optional<Method> strategy_method(const lattice::Game& game, bool grundy);

}  // namespace nimbit::solver
