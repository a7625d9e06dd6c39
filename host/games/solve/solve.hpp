// Finds who wins a position or a sum, and with which move. No one method suits every game and size,
// so each game has a list of methods (formula, period, blocks, table, strategy), tried in turn
// within the time budget. The first answer is compared with the reference wherever that is
// affordable.
#pragma once

#include "host/games/any/any_game.hpp"
#include "host/games/solve/method.hpp"
#include "host/reference/sums.hpp"

namespace nimbit::solver {

// To add a kind of game, write a function that returns a Solver. To add a method, extend its list.
struct Solver {
  std::size_t dimensions = 1;
  std::vector<Method> methods{};  // the quickest first

  // Gives the reference the game's moves from the positions in a box. It may be left empty.
  std::function<reference::Moves(const std::vector<u64>& box)> reference{};
};

Solver subtraction_solver(const MoveSet& moves, bool misere);

Solver heap_solver(const HeapRules& rules, bool misere);

Solver lattice_solver(const FiniteRules& game);

// Solves sums of heaps in `game`, the lattice form of `rules`. No heap may exceed game.dimensions.
Solver bounded_heap_solver(const HeapRules& rules, const FiniteRules& game);

// Picks one of the solvers above, and parses `words`, the user's positions, into `problem`.
Solver solver_for(const AnyGame& game, const std::vector<std::string>& words, Problem& problem);

// Whether the problem is within the method's scope.
bool applies(const Method& method, const Problem& problem);

// Throws Undecided, with the reason of the last method that was tried.
Answer solve(const Solver& solver, const Problem& problem);

// The rest are the methods that the solvers above list.

// Solves a subtraction game's positions from its table.
// Times smaller tables first, so that it does not begin one that would outlast the budget.
Answer solve_by_table(const MoveSet& game, const Problem& problem, bool grundy);

// Needs a game that blocks serve. Unless `patient`, it gives up once a table seems quicker.
Answer solve_by_blocks(const MoveSet& game, const Problem& problem, bool grundy, bool patient);

// Needs a finite one-heap game. Unless `patient`, the search for a period gives up after 0.05 s.
Answer solve_by_period(const MoveSet& game, const Problem& problem, bool grundy, bool patient);

// These are only for misere play. The second searches all smaller sums, also where heaps split. The
// third lets the first two take turns.
Method quotient_method(const HeapRules& game, Method::Scope scope);
Method genus_method(const HeapRules& rules);
Method quotient_or_genus_method(const HeapRules& rules);

// Adds the methods for misere sums in a game whose heaps never split. A small quotient answers at
// once where `search` would take long, so the quotient gets a moment before it, and the rest after.
void add_misere_sum_methods(const HeapRules& game, Method search, std::vector<Method>& methods);

// These methods solve sums in normal play, and single positions in either play.
std::vector<Method> lattice_methods(const FiniteRules& game);

// Also serves finite subtraction games.
// Returns none if `grundy` is set and the search for such a strategy would be hopeless.
std::optional<Method> strategy_method(const FiniteRules& game, bool grundy);

}  // namespace nimbit::solver
