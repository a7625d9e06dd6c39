// Solves heaps of any size where the moves are infinitely many, but eventually periodic.
#include <numeric>

#include "host/games/periodicity/recognition.hpp"
#include "host/games/periodicity/search.hpp"
#include "host/games/solve/solve.hpp"

namespace nimbit::solver {
namespace {

// The least option of the heap that has this value in the table.
std::optional<mpz_class> least_option_with(const mpz_class& value, const mpz_class& heap,
                                           const periodic::Table& moves,
                                           const periodic::Table& table, const Deadline& deadline) {
  const auto is_wanted = [&](const mpz_class& option) {
    deadline.tick(32);
    return option >= 0 && option < heap && table.at(option) == value &&
           moves.at(mpz_class(heap - option)) == 1;
  };
  if (table.saltus > 0) {
    // Each place of the folded table has the value for at most one heap.
    std::optional<mpz_class> least;
    for (u64 place = 0; place < table.side(); ++place) {
      const mpz_class periods =
          place < table.threshold() ? mpz_class(0) : (value - table.values[place]) / table.saltus;
      const mpz_class option = place + periods * table.period();
      if (is_wanted(option)) least = std::min(least.value_or(option), option);
    }
    return least;
  }
  // If a later option is reached by a move past the preperiod, so is the one a common period
  // before.
  const u64 early = table.threshold() + std::lcm(moves.period(), table.period());
  for (mpz_class option = 0; option < heap; ++option) {
    if (option == early) option = std::max<mpz_class>(option, heap - moves.threshold());
    if (is_wanted(option)) return option;
  }
  return std::nullopt;
}

}  // namespace

Answer solve_by_periodic_moves(const MoveSet& game, const Problem& problem) {
  const Play play = problem.play;
  const periodic::Table moves = periodic::moves_of(game, problem.deadline);
  periodic::Table table = prove_values(moves, play, problem.deadline).table;
  // As with Grundy values, 0 is to stand for a P-position.
  for (u32& value : table.values) value ^= play.grundy ? 0 : 1;
  mpz_class total = 0;
  for (const Position& position : problem.positions) total ^= table.at(position[0]);
  Answer answer = with_move(problem, total == 0, [&](std::size_t i) -> std::optional<Sum> {
    const mpz_class& heap = problem.positions[i][0];
    const auto option =
        least_option_with(table.at(heap) ^ total, heap, moves, table, problem.deadline);
    return option ? std::optional(Sum{{*option}}) : std::nullopt;
  });
  if (!play.misere && (play.grundy || answer.is_p)) answer.grundy = total;
  return answer;
}

}  // namespace nimbit::solver
