// The methods for a game that is written POSITION -> OPTIONS. A search follows only what play can
// reach, which may be little, as in "n -> n/2, n//3". A table has every smaller position, but takes
// far less time and memory for each.
#include "host/games/general/table.hpp"
#include "host/games/general/verify.hpp"
#include "host/games/rules/notation.hpp"
#include "host/games/solve/solve.hpp"
#include "host/run/backend.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::solver {
namespace {

Answer by_evaluator(const PositionRule& rule, bool fills, const Problem& problem) {
  const auto sides = box_around(problem.positions, kMostCells);
  if (!sides) throw Undecided("the box around such a position may have at most 2^60 cells");
  const Vec box(sides->begin(), sides->end());
  if (fills &&
      volume(box) * static_cast<double>(rule.options.size()) > problem.deadline.steps_left())
    throw Undecided("the position is too large for a table");
  const bool grundy = problem.play.grundy;
  const general::Layout layout =
      fills ? general::table_layout(rule, box, grundy) : general::sparse_layout(box);
  general::Evaluator evaluator(rule, problem.play, layout);
  if (fills) evaluator.fill(box, problem.deadline);

  std::vector<Valued> values;
  for (const Position& position : problem.positions) {
    const auto least_option = [&, x = narrow(position)](u64 value) {
      std::optional<Sum> least;
      evaluator.for_each_option(x, value_to_cell(value, grundy),
                                [&](const std::vector<Vec>& parts) {
                                  Sum option;
                                  std::ranges::transform(parts, std::back_inserter(option), widen);
                                  std::ranges::sort(option);
                                  if (!least || option < *least) least = std::move(option);
                                });
      return least;
    };
    const u32 cell = evaluator.table_cell(narrow(position), problem.deadline);
    values.push_back({.value = cell_to_value(cell, grundy), .least_option = least_option});
  }
  Answer answer = add_values(problem, values);
  answer.report = host_report(problem.options, "it ran on the host");
  answer.report.computed = evaluator.count_known();
  answer.report.verified = verify_cells(rule, evaluator, box, problem.options);
  return answer;
}

// The XOR of Grundy values is wrong in misere play, so there a sum is one position of a wider game.
Answer side_by_side_answer(const PositionRule& rule, bool fills, const Problem& problem) {
  const std::size_t count = problem.positions.size();
  if (count * rule.dimensions > WrittenRules::kMostDimensions)
    throw Undecided("a misere sum has to be searched whole, and this one has over 16 entries");
  Problem single = problem;
  single.positions.assign(1, {});
  for (const Position& position : problem.positions)
    single.positions[0].insert(single.positions[0].end(), position.begin(), position.end());
  Answer answer = by_evaluator(side_by_side(rule, count), fills, single);
  if (!answer.after) return answer;
  const Position whole = answer.after->front();
  answer.after = problem.positions;
  for (std::size_t i = 0; i < whole.size(); ++i)
    (*answer.after)[i / rule.dimensions][i % rule.dimensions] = whole[i];
  return answer;
}

Method method_of(const PositionRule& rule, bool fills) {
  const auto answer = [=](const Problem& problem) {
    try {
      const bool is_whole = problem.play.misere && problem.positions.size() > 1;
      return (is_whole ? side_by_side_answer : by_evaluator)(rule, fills, problem);
    } catch (const general::BadRule& error) {
      // After a Refusal the next method would be tried, but no method can mend the rule.
      throw Error(error);
    }
  };
  return {.name = fills ? "a table" : "a search of all that play reaches",
          .scope = Method::Scope::kAll,
          .verifies = true,
          .answer = answer};
}

}  // namespace

Solver rule_solver(const PositionRule& rule) {
  const Method search = method_of(rule, false);
  return {
      .dimensions = rule.dimensions,
      .methods = {search.limited_to(1, tuning::kBriefTableSeconds), method_of(rule, true), search}};
}

}  // namespace nimbit::solver
