// Solves misere sums of lattice positions, for which the XOR of Grundy values is wrong. The sum
// becomes one position of one game: in a squarefree game the positions add as vectors, and in any
// other game each position gets axes of its own.
#include "host/base/errors.hpp"
#include "host/games/solve/solve.hpp"
#include "host/reference/lattice.hpp"

namespace nimbit::solver {
namespace {

// Solves a single position. The solver's methods keep any proved strategy for the next call.
Answer solve_one(const Solver& solver, Problem problem, Position position) {
  problem.positions = {std::move(position)};
  problem.options.backend = Backend::kCpu;
  problem.options.verify = std::min(problem.options.verify, Verify::kSample);
  return solve(solver, problem);
}

Answer side_by_side(const FiniteRules& game, const Problem& problem) {
  const std::size_t parts = problem.positions.size();
  if (parts * game.dimensions > lattice::kMostDimensions)
    throw Undecided("a misere sum has to be searched whole, and this one has over 16 entries");
  std::vector<Vec> rules;
  Position whole;
  for (const Position& position : problem.positions) {
    for (const Vec& rule : game.moves)
      std::ranges::copy(rule, &rules.emplace_back(parts * game.dimensions)[whole.size()]);
    whole.insert(whole.end(), position.begin(), position.end());
  }
  const Solver solver{
      whole.size(),
      lattice_methods(lattice::validated({whole.size(), std::move(rules), {.misere = true}}))};
  Answer answer{solve_one(solver, problem, whole).is_p};
  for (std::size_t i = 0; !answer.is_p && i < parts; ++i) {
    for (const Position& option : game.options(problem.positions[i])) {
      Position after = whole;
      std::ranges::copy(option, &after[i * game.dimensions]);
      if (!solve_one(solver, problem, after).is_p) continue;
      answer.after.emplace(problem.positions)[i] = option;
      return answer;
    }
  }
  return answer;
}

// `add` adds a position to the counts of heaps of each kind; `options` lists its options in order.
struct Counting {
  std::function<void(const Position&, Position& counts)> add;
  std::function<std::vector<Sum>(const Position&)> options;
};

Method by_counts(const FiniteRules& game, const Counting& counting, Method::Scope scope) {
  const Solver solver{game.dimensions, lattice_methods(game)};
  const auto answer = [=](const Problem& problem) {
    const auto ask = [&](const Sum& sum) {
      Position counts(game.dimensions);
      for (const Position& position : sum) counting.add(position, counts);
      return solve_one(solver, problem, counts);
    };
    Answer whole = ask(problem.positions);
    if (!std::exchange(whole.after, std::nullopt)) return whole;
    for (std::size_t i = 0; i < problem.positions.size(); ++i) {
      for (const Sum& option : counting.options(problem.positions[i])) {
        Sum after = problem.positions;
        after.insert(after.erase(after.begin() + static_cast<i64>(i)), option.begin(),
                     option.end());
        if (!ask(after).is_p) continue;
        whole.after = std::move(after);
        return whole;
      }
    }
    throw Mismatch("the sum came out as N, but no move from it wins");
  };
  return {"counting the heaps of each kind", scope, false, answer};
}

Counting counting_vectors(const FiniteRules& game) {
  return {[](const Position& position, Position& counts) {
            for (std::size_t axis = 0; axis < counts.size(); ++axis) counts[axis] += position[axis];
          },
          [game](const Position& position) {
            std::vector<Sum> options;
            for (const Position& option : game.options(position)) options.push_back({option});
            return options;
          }};
}

}  // namespace

Solver lattice_solver(const FiniteRules& game) {
  Solver solver{game.dimensions, lattice_methods(game)};
  solver.methods.push_back(
      game.is_squarefree()
          ? by_counts(game, counting_vectors(game), Method::Scope::kMisereSum)
          : Method{"playing the positions side by side", Method::Scope::kMisereSum, false,
                   [game](const Problem& problem) { return side_by_side(game, problem); }});
  solver.reference = [rules = reference::LatticeGame(game.moves, game.defeated, false, false)](
                         const std::vector<u64>&) {
    return [rules](const std::vector<u64>& position) {
      std::vector<reference::Sum> options;
      for (const Vec& option : rules.options({position.begin(), position.end()}))
        options.push_back({{option.begin(), option.end()}});
      return options;
    };
  };
  return solver;
}

Solver bounded_heap_solver(const HeapRules& rules, const FiniteRules& game) {
  const Counting counting{
      [](const Position& heap, Position& counts) {
        if (heap[0] > 0) ++counts.at(heap[0].get_ui() - 1);
      },
      [rules](const Position& heap) {
        std::vector<Sum> options;
        for (const auto& [first, second] : rules.options(heap[0].get_ui()))
          options.push_back(first == 0 ? Sum{{second}} : Sum{{first}, {second}});
        std::ranges::sort(options);
        return options;
      }};
  Solver solver = heap_solver(rules, false);
  solver.methods = {by_counts(game, counting, Method::Scope::kAll)};
  return solver;
}

}  // namespace nimbit::solver
