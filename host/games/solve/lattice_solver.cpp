// The methods for lattice games. The XOR of Grundy values is wrong in misere play, so there a sum
// becomes one position of one game: in a squarefree game the positions add as vectors, and in any
// other game each position gets axes of its own.
#include "host/base/machine.hpp"
#include "host/games/general/verify.hpp"
#include "host/games/lattice/search.hpp"
#include "host/games/lattice/table.hpp"
#include "host/games/solve/solve.hpp"
#include "host/reference/lattice.hpp"
#include "host/run/backend.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::solver {
namespace {

using enum Method::Scope;

Answer by_table(FiniteRules game, const Problem& problem) {
  const LongPoint box = box_around(problem.positions);
  if (std::ranges::max(box) > kMostCells) throw Undecided("the position is too large for a table");
  const lattice::Reach reach = lattice::reach_from(game, corner_of(narrow(box)));
  if (std::isinf(reach.bytes)) throw Undecided("the position is too large for a table");
  if (reach.seconds > problem.deadline.seconds_of_work())
    throw Undecided("a table would take " + describe_wait(reach.seconds));
  require_memory(reach.bytes, "a table of all that this position reaches", "make it smaller");

  game.play = problem.play;
  general::Evaluator table(game, game.play, reach.layout);
  Answer answer = ask_oracle(game, problem, [&](const Position& position) {
    return cell_to_value(table.table_cell(narrow(position), problem.deadline), game.play.grundy);
  });
  answer.report = host_report(problem.options, "it ran on the host");
  answer.report.computed = table.count_known();
  answer.report.verified = verify_cells(game, table, narrow(box), problem.options);
  return answer;
}

// Adds a Nim heap as one more axis: x has the Grundy value v exactly when (x, v) is P. No value
// exceeds the number of rules, so the heap needs only that many moves.
FiniteRules beside_a_heap(const FiniteRules& game) {
  FiniteRules larger{.dimensions = game.dimensions + 1, .moves = game.moves};
  for (Vec& move : larger.moves) move.push_back(0);
  for (i64 taken = 1; taken <= std::ssize(game.moves); ++taken)
    larger.moves.emplace_back(larger.dimensions).back() = taken;
  return larger;
}

// `kept` has the strategies that were proved so far, for outcomes and for Grundy values.
Answer by_strategy(const FiniteRules& game, std::array<std::optional<lattice::Strategy>, 2>& kept,
                   const Problem& problem) {
  constexpr std::size_t kMostRules = 16;
  const bool grundy = problem.play.grundy;
  const bool needs_heap = grundy && !game.is_squarefree();
  if ((grundy && !game.defeated.empty()) ||
      (needs_heap && (game.dimensions > 4 || game.moves.size() > kMostRules)))
    throw Undecided("no strategy gives the Grundy values of such a game");

  std::optional<lattice::Strategy>& strategy = kept[grundy ? 1 : 0];
  if (!strategy) {
    // The outcome is enough to solve a single position, so its Grundy value gets a brief try.
    const bool is_brief = grundy && problem.positions.size() == 1;
    const FiniteRules searched = lattice::validated(needs_heap ? beside_a_heap(game) : game);
    lattice::Search search = lattice::find_strategy(
        searched, problem.deadline.with_work(is_brief ? tuning::kBriefStrategySeconds : HUGE_VAL));
    if (!search.proved) throw Undecided(search.reason);
    lattice::verify_strategy(searched, *search.proved, problem.options);
    strategy = std::move(search.proved);
  }
  return ask_oracle(game, problem, [&](Position x) -> u64 {
    if (!grundy) return as_value(p_if(is_p_position(*strategy, x)));
    if (!needs_heap) return static_cast<u64>(std::get<lattice::NimValues>(*strategy).grundy(x));
    for (x.emplace_back(0); x.back() <= game.moves.size(); ++x.back()) {
      if (is_p_position(*strategy, x)) return x.back().get_ui();
    }
    throw Mismatch("the strategy gives a position no Grundy value");
  });
}

// These methods solve sums in normal play, and single positions in either play.
std::vector<Method> lattice_methods(const FiniteRules& game) {
  using namespace tuning;
  const Method table{
      .name = "a table", .verifies = true, .answer = std::bind_front(by_table, game)};
  const Method strategy = strategy_method(game);
  // A squarefree game's strategy takes no search in normal play.
  if (game.is_squarefree() && !game.play.misere && game.defeated.empty()) return {strategy, table};
  Method brief = strategy.limited_to(kShareOfBriefTry / 2);
  brief.scope = kOutcome;
  return {table.limited_to(1, kBriefTableSeconds), brief, table, strategy};
}

// Solves a sum as the position as_one(sum) of another game, whose solver keeps any strategy that it
// proves. options(position) lists the options of a part of the sum in ascending order.
template <class AsOne, class Options>
Answer as_one_position(const Solver& solver, const Problem& problem, AsOne as_one,
                       Options options) {
  const auto ask = [&](const Sum& sum) {
    Problem single = problem;
    single.positions = {as_one(sum)};
    single.options.backend = Backend::kCpu;
    single.options.verify = std::min(problem.options.verify, Verify::kSample);
    return solve(solver, single);
  };
  const Answer whole = ask(problem.positions);
  Answer answer = with_move(problem, whole.is_p, [&](std::size_t i) -> std::optional<Sum> {
    for (const Sum& option : options(problem.positions[i])) {
      Sum after = problem.positions;
      after.insert(after.erase(after.begin() + static_cast<i64>(i)), option.begin(), option.end());
      if (ask(after).is_p) return option;
    }
    return std::nullopt;
  });
  if (whole.after && !answer.after)
    throw Mismatch("the sum came out as N, but no move from it wins");
  answer.grundy = whole.grundy;
  return answer;
}

// `single` is the solver of the game itself.
Answer misere_sum(const FiniteRules& game, const Solver& single, const Problem& problem) {
  const std::size_t shift = game.is_squarefree() ? 0 : game.dimensions;  // from a part to the next
  const std::size_t axes = game.dimensions + shift * (problem.positions.size() - 1);
  if (axes > lattice::kMostDimensions)
    throw Undecided("a misere sum has to be searched whole, and this one has over 16 entries");
  FiniteRules wide{.dimensions = axes, .play = game.play};
  for (std::size_t first = 0; shift > 0 && first < axes; first += shift) {
    for (const Vec& move : game.moves)
      std::ranges::copy(move, &wide.moves.emplace_back(axes)[first]);
  }
  const auto as_one = [&](const Sum& sum) {
    Position whole(axes);
    for (std::size_t i = 0; i < sum.size() * game.dimensions; ++i)
      whole[shift > 0 ? i : i % axes] += sum[i / game.dimensions][i % game.dimensions];
    return whole;
  };
  const auto options = [&](const Position& position) {
    std::vector<Sum> all;
    for (const Position& option : game.options(position)) all.push_back({option});
    return all;
  };
  return as_one_position(
      shift > 0 ? Solver{axes, lattice_methods(lattice::validated(wide))} : single, problem, as_one,
      options);
}

}  // namespace

Method strategy_method(const FiniteRules& game) {
  const auto kept = std::make_shared<std::array<std::optional<lattice::Strategy>, 2>>();
  return {.name = "a proved strategy",
          .answer = [=](const Problem& problem) { return by_strategy(game, *kept, problem); }};
}

Solver lattice_solver(const FiniteRules& game) {
  Solver solver{game.dimensions, lattice_methods(game)};
  solver.methods.push_back({.name = game.is_squarefree() ? "counting the heaps of each kind"
                                                         : "playing the positions side by side",
                            .scope = kMisereSum,
                            .answer = std::bind_front(misere_sum, game, solver)});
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
  const auto count_heaps = [largest = game.dimensions](const Sum& sum) {
    Position counts(largest);
    for (const Position& heap : sum) {
      if (heap[0] > 0) ++counts.at(heap[0].get_ui() - 1);
    }
    return counts;
  };
  const auto options = [rules](const Position& heap) {
    std::vector<Sum> all;
    rules.for_each_option(heap[0].get_ui(), [&](u64 first, u64 second) {
      all.push_back(first == 0 ? Sum{{second}} : Sum{{first}, {second}});
    });
    std::ranges::sort(all);
    return all;
  };
  Solver solver = heap_solver(rules, false);
  solver.methods = {{.name = "counting the heaps of each kind",
                     .scope = kAll,
                     .answer = [=, counted = Solver{game.dimensions, lattice_methods(game)}](
                                   const Problem& problem) {
                       return as_one_position(counted, problem, count_heaps, options);
                     }}};
  return solver;
}

}  // namespace nimbit::solver
