#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/base/overloaded.hpp"
#include "host/solve/positions.hpp"
#include "host/solve/solve.hpp"

namespace nimbit::solver {

Solver solver_for(const AnyGame& game, const std::vector<std::string>& words, Problem& problem) {
  const std::size_t dimensions = game.dimensions();
  const bool as_heaps = game.heaps && dimensions > 1 && are_single_heaps(words);
  problem.misere = game.misere;
  problem.positions = parse_positions(words, as_heaps ? 1 : dimensions, problem.options.warn);
  const auto of_board = [&](const lattice::Game& board) {
    if (!board.defeated.empty() && (as_heaps || problem.positions.size() > 1))
      throw Refusal("`defeated` speaks of one position on one board", "give the sum as one vector");
    if (board.is_defeated(problem.positions[0]))
      throw Refusal(
          fmt::format("{} is defeated, and so is not on the board", describe(problem.positions)));
    if (!as_heaps) return lattice_solver(board);
    if (const mpz_class largest = std::ranges::max(problem.positions)[0]; largest > dimensions) {
      throw Refusal(fmt::format("the heap {} is larger than `max-heap` {}",
                                in_quotes(largest.get_str()), dimensions));
    }
    return bounded_heap_solver(*game.heaps, board);
  };
  return std::visit(
      Overloaded{[&](const MoveSet& moves) { return subtraction_solver(moves, game.misere); },
                 [&](const HeapRules& heaps) { return heap_solver(heaps, game.misere); }, of_board},
      game.rules);
}

}  // namespace nimbit::solver
