// The methods for a subtraction game, in the order in which they are tried.
#include <algorithm>

#include "host/solve/closed_forms.hpp"
#include "host/solve/lattice_solver.hpp"
#include "host/solve/misere_sum.hpp"
#include "host/solve/solve.hpp"
#include "host/solve/tables.hpp"

namespace nimbit::solver {
namespace {

using enum Method::Scope;

Answer search(const MoveSet& game, const Problem& problem) {
  const std::vector<u64> box = search_box(problem);
  const CellList moves = list_moves(game, box);
  return solve_misere_sum(problem, box, [&](u64 cell, std::vector<u64>& options) {
    const Point position = position_of(cell, box);
    options.clear();
    for (auto move = std::make_reverse_iterator(std::ranges::upper_bound(*moves, cell));
         move != moves->rend(); ++move) {
      if (box.size() == 1 ||
          std::ranges::equal(position_of(*move, box), position, std::less_equal{})) {
        options.push_back(cell - *move);
      }
    }
  });
}

reference::Moves reference_moves(const MoveSet& game, const std::vector<u64>& box) {
  return [box, moves = list_moves(game, box)](const std::vector<u64>& position) {
    std::vector<reference::Sum> options;
    for (const u64 cell : *moves) {
      const Point move = position_of(cell, box);
      if (move[0] > position[0]) break;
      if (!std::equal(position.begin(), position.end(), move.begin(), std::greater_equal{}))
        continue;
      std::vector<u64> option = position;
      for (std::size_t axis = 0; axis < box.size(); ++axis) option[axis] -= move[axis];
      options.push_back({option});
    }
    return options;
  };
}

}  // namespace

Solver subtraction_solver(const MoveSet& moves, bool misere) {
  const auto game = std::make_shared<const MoveSet>(moves);
  Solver solver{game->dimensions};
  std::vector<Method>& methods = solver.methods;
  const auto add_period = [&](bool grundy, bool patient) {
    if (game->dimensions != 1 || !game->finite()) return;
    methods.push_back(
        {"a proved period", grundy ? kGrundy : kOutcome, true,
         [=](const Problem& problem) { return solve_by_period(*game, problem, grundy, patient); }});
  };
  const auto add_strategy = [&](bool grundy) {
    const auto is_long = [](const Point& move) {
      return std::ranges::max(move) > u64{lattice::kLargestEntry};
    };
    if (game->dimensions == 1 || !game->finite() || game->moves.size() > lattice::kMostRules ||
        std::ranges::any_of(game->moves, is_long)) {
      return;
    }
    if (auto method = strategy_method(AnyGame{*game, misere}.as_lattice(), grundy))
      methods.push_back(*std::move(method));
  };
  if (is_nim(*game)) methods.push_back({"Bouton's rule", kAll, false, solve_nim});
  for (const bool grundy : {true, false}) {
    if (!grundy && is_wythoff(*game)) {
      methods.push_back({"Wythoff's formula", kOutcome, false, solve_wythoff});
    }
    add_period(grundy, false);
    methods.push_back({"a table", grundy ? kGrundy : kOutcome, true, [=](const Problem& problem) {
                         return solve_by_table(*game, problem, grundy);
                       }});
    add_period(grundy, true);
    add_strategy(grundy);
  }
  methods.push_back({"a search of all smaller sums", kMisereSum, false,
                     [=](const Problem& problem) { return search(*game, problem); }});
  solver.reference = [=](const std::vector<u64>& box) { return reference_moves(*game, box); };
  return solver;
}

}  // namespace nimbit::solver
