// The methods for lattice games. Those that use a strategy also serve finite subtraction games.
#include <fmt/format.h>

#include <cmath>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/games/lattice/search.hpp"
#include "host/games/lattice/table.hpp"
#include "host/games/solve/solve.hpp"
#include "host/run/backend.hpp"

namespace nimbit::solver {
namespace {

using enum Method::Scope;

constexpr double kMostStepsInASecond = 3e8;
constexpr double kQuickSeconds = 0.1;

Answer play_by(const FiniteRules& game, const Problem& problem, const Oracle& oracle, bool grundy) {
  std::vector<Valued> values;
  for (const Position& position : problem.positions) {
    values.push_back(judge(game.is_defeated(position) ? nullptr : &position, game.options(position),
                           oracle, grundy, game.play.misere));
  }
  return play(problem, values, grundy);
}

Vec narrow(const Position& position) {
  Vec x;
  for (const mpz_class& entry : position) {
    if (entry > u64{1} << 60) throw Undecided("the position is too large for a table");
    x.push_back(entry.get_si());
  }
  return x;
}

Answer by_table(FiniteRules game, const Problem& problem, bool grundy, bool patient) {
  game.play.grundy = grundy;
  Vec corner(game.dimensions);
  for (const Position& position : problem.positions) {
    std::ranges::transform(corner, narrow(position), corner.begin(), std::ranges::max);
  }
  const lattice::Reach reach = lattice::reach_from(game, corner);
  if (std::isinf(reach.bytes)) throw Undecided("the position is too large for a table");
  const double seconds = reach.steps / kMostStepsInASecond;
  if (seconds > (patient ? problem.deadline.seconds_left() : kQuickSeconds))
    throw Undecided(
        fmt::format("a table would take about {:.2g} seconds; {}", seconds, advice_for(seconds)));
  require_memory(reach.bytes, "a table of all that this position reaches", "make it smaller");
  lattice::Evaluator table(game, reach);
  const auto oracle = [&](const Position& position) {
    return cell_to_value(table.table_cell(narrow(position), problem.deadline), grundy);
  };
  try {
    Answer answer = play_by(game, problem, oracle, grundy);
    for (i64& size : corner) ++size;
    answer.report = host_report(problem.options, "it ran on the host");
    answer.report.computed = table.count_known();
    answer.report.verified = verify_cells(game, table, corner, problem.options);
    return answer;
  } catch (const Undecided&) {
    throw Undecided("time ran out while the table was being filled", "raise `budget`");
  }
}

// Searches for a strategy until one is proved, and then keeps it.
struct Strategist {
  FiniteRules game;
  std::optional<lattice::Strategy> proved{};

  const lattice::Strategy& strategy(const Problem& problem, double seconds) {
    if (proved) return *proved;
    lattice::Search search = lattice::find_strategy(game, problem.options.deadline(seconds));
    if (!search.proved) throw Undecided("no table is quick enough, and " + search.excuse());
    verify_strategy(game, *search.proved, problem.options);
    return proved.emplace(*std::move(search.proved));
  }
};

// Adds a Nim heap as one more axis: x has the Grundy value v exactly when (x, v) is P. No value
// exceeds the number of rules, so the heap needs only that many moves.
FiniteRules beside_a_heap(const FiniteRules& game) {
  std::vector<Vec> rules = game.moves;
  for (Vec& rule : rules) rule.push_back(0);
  for (std::size_t taken = 1; taken <= game.moves.size(); ++taken)
    rules.emplace_back(game.dimensions + 1).back() = static_cast<i64>(taken);
  return lattice::validated({game.dimensions + 1, std::move(rules)});
}

Method grundy_by_strategy(const FiniteRules& game) {
  // The outcome is enough to solve a single position, so its Grundy value gets little time.
  constexpr double kPatienceSeconds = 1;
  const auto strategist =
      std::make_shared<Strategist>(Strategist{game.is_squarefree() ? game : beside_a_heap(game)});
  return {
      "a proved strategy", kGrundy, false, [=](const Problem& problem) {
        const double seconds = problem.positions.size() > 1
                                   ? problem.deadline.seconds_left()
                                   : std::min(kPatienceSeconds, problem.deadline.seconds_left());
        const lattice::Strategy& strategy = strategist->strategy(problem, seconds);
        const auto oracle = [&](Position position) -> u64 {
          if (game.is_squarefree())
            return static_cast<u64>(std::get<lattice::NimValues>(strategy).grundy(position));
          for (position.emplace_back(0); position.back() <= game.moves.size(); ++position.back()) {
            if (is_p_position(strategy, position)) return position.back().get_ui();
          }
          throw Mismatch("the strategy gives a position no Grundy value");
        };
        return play_by(game, problem, oracle, true);
      }};
}

Method outcome_by_strategy(const FiniteRules& game, double share) {
  const auto strategist = std::make_shared<Strategist>(Strategist{game});
  return {"a proved strategy", kOutcome, false, [=](const Problem& problem) {
            const lattice::Strategy& strategy =
                strategist->strategy(problem, share * problem.deadline.seconds_left());
            const auto oracle = [&](const Position& x) {
              return as_value(p_if(is_p_position(strategy, x)));
            };
            return play_by(game, problem, oracle, false);
          }};
}

bool has_grundy_strategy(const FiniteRules& game) {
  constexpr std::size_t kMostRules = 16;
  return !game.play.misere && game.defeated.empty() &&
         (game.is_squarefree() || (game.dimensions <= 4 && game.moves.size() <= kMostRules));
}

}  // namespace

std::optional<Method> strategy_method(const FiniteRules& game, bool grundy) {
  if (!grundy) return outcome_by_strategy(game, 1);
  if (!has_grundy_strategy(game)) return std::nullopt;
  return grundy_by_strategy(game);
}

std::vector<Method> lattice_methods(const FiniteRules& game) {
  std::vector<Method> methods;
  for (const bool grundy : {true, false}) {
    const auto table = [&](bool patient) {
      return Method{"a table", grundy ? kGrundy : kOutcome, true, [=](const Problem& problem) {
                      return by_table(game, problem, grundy, patient);
                    }};
    };
    // A squarefree game's strategy takes no search.
    if (grundy && game.is_squarefree() && has_grundy_strategy(game)) {
      methods.insert(methods.end(), {grundy_by_strategy(game), table(true)});
      continue;
    }
    methods.push_back(table(false));
    // A short search for a strategy may spare a long table.
    if (!grundy) methods.push_back(outcome_by_strategy(game, 0.05));
    methods.push_back(table(true));
    if (auto method = strategy_method(game, grundy)) methods.push_back(*std::move(method));
  }
  return methods;
}

}  // namespace nimbit::solver
