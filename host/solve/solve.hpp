// Who wins a position or a sum, and how: tries a game's methods in turn, and verifies the answer.
#pragma once

#include "host/games/any_game.hpp"
#include "host/reference/sums.hpp"
#include "host/solve/method.hpp"

namespace nimbit::solver {

// A new kind of game is a function that makes one of these, and a new method is one more entry.
struct Solver {
  std::size_t dimensions = 1;
  std::vector<Method> methods{};  // the quickest first

  // The game as the reference plays it, from the positions in a box. It may be left empty.
  std::function<reference::Moves(const std::vector<u64>& box)> reference{};
};

Solver subtraction_solver(const MoveSet& moves, bool misere);

// A Refusal for misere play where heaps split.
Solver heap_solver(const HeapRules& rules, bool misere);

Solver lattice_solver(const lattice::Game& game);

// For a sum of single heaps, none larger than the lattice game that was made of their rules has.
Solver bounded_heap_solver(const HeapRules& rules, const lattice::Game& game);

// Picks one of those. `words` are the positions as users write them, which it reads into `problem`.
Solver solver_for(const AnyGame& game, const std::vector<std::string>& words, Problem& problem);

// Throws Undecided, with the reason of the last method that was tried.
Answer solve(const Solver& solver, const Problem& problem);

}  // namespace nimbit::solver
