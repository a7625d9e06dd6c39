// Solves positions of a finite subtraction game from its equal blocks, however large they are.
#include <algorithm>

#include "host/games/solve/solve.hpp"
#include "host/games/subtraction/choice.hpp"
#include "host/run/backend.hpp"

namespace nimbit::solver {

Answer solve_by_blocks(const MoveSet& game, const Problem& problem, bool grundy, bool patient) {
  const Backend backend = problem.options.backend;
  if (backend == Backend::kReference || (backend == Backend::kCuda && !patient))
    throw Undecided("this `backend` fills a table");
  BlockRequest request{
      game, LongPoint(game.dimensions), {grundy, problem.misere}, problem.options, true};
  for (const Position& position : problem.positions) {
    for (std::size_t axis = 0; axis < position.size(); ++axis) {
      if (position[axis] > longest_side()) throw Undecided("blocks reach no further than 10^1000");
      request.box[axis] = std::max<mpz_class>(request.box[axis], position[axis] + 1);
    }
  }
  std::vector<Valued> values;
  const auto read = [&](const blocks::Table& table, const Deadline&) {
    const Oracle oracle = [&](const Position& position) { return table.value(position); };
    for (const Position& position : problem.positions) {
      check_not_stopped(problem.options.stop);
      values.push_back(
          judge(&position, table.rules().options(position), oracle, grundy, problem.misere));
    }
  };
  const Report on_host = host_report(problem.options, "it ran on the host");
  const auto table = patient ? insist_on_blocks(request, problem.deadline, read)
                             : try_blocks_briefly(request, problem.deadline, read);
  if (!table) throw Undecided("a table is quicker than blocks");
  Answer answer = play(problem, values, grundy);
  answer.report = table->report();
  answer.report.method.clear();
  if (backend == Backend::kCuda) answer.report.remark = on_host.remark;
  return answer;
}

}  // namespace nimbit::solver
