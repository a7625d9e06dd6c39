// Finds who wins a position or a sum, and with which move. No one method suits every game and size,
// so each game has a list of methods (formula, period, blocks, table, strategy), tried in turn
// with limits on their counted work. The first answer is compared with the reference wherever that
// is affordable.
#pragma once

#include "host/games/any/planner.hpp"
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

Solver subtraction_solver(const AnyGame& given);
Solver heap_solver(const HeapRules& rules, bool misere);
Solver lattice_solver(const FiniteRules& game);
Solver rule_solver(const PositionRule& rule);

// Solves sums of heaps in `game`, the lattice form of `rules`. No heap may exceed game.dimensions.
Solver bounded_heap_solver(const HeapRules& rules, const FiniteRules& game);

// Picks one of the solvers above, and parses `words`, the user's positions, into `problem`.
Solver solver_for(const AnyGame& game, const std::vector<std::string>& words, Problem& problem);

// Whether the problem, with its present Play, is within the method's scope.
bool applies(const Method& method, const Problem& problem);

// Throws Undecided, with the reasons of the methods that were tried last.
Answer solve(const Solver& solver, Problem problem);

// The rest are methods that the solvers list.

// For a subtraction game. Unless `method` insists on blocks, they get only a brief try.
Answer solve_by_table(const AnyGame& game, const Problem& problem, TableMethod method);

// For a game of one heap whose moves are bounded.
Answer solve_by_period(const MoveSet& game, const Problem& problem);

// For a game of one heap that periodic::is_recognised().
Answer solve_by_periodic_moves(const MoveSet& game, const Problem& problem);

// Adds the methods for misere sums in a game whose heaps never split. A small quotient answers at
// once where `search` would take long, so the quotient gets a brief try before it.
void add_misere_sum_methods(const HeapRules& rules, const Method& search,
                            std::vector<Method>& methods);

// Searches until a strategy is proved, and then keeps it. It validates the rules when it is used.
Method strategy_method(const FiniteRules& game);

// Replaces the list with the cells that one move leads to from `cell`, ascending.
using CellOptions = std::function<void(u64 cell, std::vector<u64>& options)>;

// The positions lie in `box`, whose cells are numbered in C order.
Answer solve_misere_sum(const Problem& problem, const std::vector<u64>& box,
                        const CellOptions& options);

inline Method search_method(std::function<Answer(const Problem&)> answer) {
  return {.name = "a search of all smaller sums",
          .scope = Method::Scope::kMisereSum,
          .answer = std::move(answer)};
}

// The box around the positions. Throws Undecided if it is too large to search.
std::vector<u64> search_box(const Problem& problem);

// Returns the sum of all the positions that the words name. Throws a Refusal that names the cause
// for bad text.
Sum parse_positions(const std::vector<std::string>& words, std::size_t dimensions);

// Whether each word is a number, rather than a vector or a file.
bool are_single_heaps(const std::vector<std::string>& words);

}  // namespace nimbit::solver
