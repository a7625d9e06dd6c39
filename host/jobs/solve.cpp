#include "host/games/solve/solve.hpp"

#include <fmt/format.h>

#include "host/games/any/period.hpp"
#include "host/games/lattice/congruence.hpp"
#include "host/games/lattice/search.hpp"
#include "host/jobs/quotient.hpp"

namespace nimbit {
namespace {

using solver::Position;

// Where positions count the heaps of each size, a number stands for one heap of that size.
Position read_position(const std::string& word, const AnyGame& game) {
  const std::size_t dimensions = game.dimensions();
  const bool heap = game.heaps && dimensions > 1 && solver::are_single_heaps({word});
  const solver::Sum read = solver::parse_positions({word}, heap ? 1 : dimensions);
  if (read.size() > 1) throw Refusal(fmt::format("{} holds several positions", word), "give one");
  if (!heap) return read[0];
  if (read[0][0] > dimensions)
    throw Refusal(fmt::format("a heap is larger than `max-heap` {}", dimensions));
  Position counts(dimensions);
  if (read[0][0] > 0) counts[read[0][0].get_ui() - 1] = 1;
  return counts;
}

// None proves that they are congruent. Throws Undecided.
std::optional<lattice::Witness> tell_apart(const FiniteRules& game, const Position& p,
                                           const Position& q, const Deadline& deadline,
                                           const RunOptions& options) {
  if (p == q) return std::nullopt;
  if (auto witness = lattice::witness_by_table(game, p, q, deadline)) return witness;
  const lattice::Search search = lattice::find_strategy(game, deadline);
  if (!search.proved) throw Undecided("no small position tells them apart, and " + search.reason);
  lattice::verify_strategy(game, *search.proved, options);
  return witness_by_strategy(game, *search.proved, p, q, deadline);
}

// What may be added to both positions. Only in a game whose positions count heaps is that a sum of
// games, as solve means it.
std::string what_is_added(const AnyGame& given, const FiniteRules& game) {
  if (given.heaps)
    return fmt::format("whatever heaps of up to {} beans are added", game.dimensions);
  return game.is_squarefree()
             ? "whatever position is added"
             : "whatever is added as a vector (which is not playing it beside them, as in solve)";
}

}  // namespace

Solution solve(const Game& game, const std::vector<std::string>& positions, double budget_seconds,
               const Settings& settings) {
  if (positions.empty()) throw Refusal("solve needs a position");
  return make_search(settings, budget_seconds, [=](Call& call, const Deadline& deadline) {
    solver::Problem problem{.options = call.options(), .deadline = deadline};
    const AnyGame parsed = call.parse(game);
    const solver::Solver methods = solver::solver_for(parsed, positions, problem);
    const auto answer = solver::solve(methods, problem);
    Solution solution{.is_p_position = answer.is_p, .report = answer.report};
    if (answer.grundy) solution.grundy = answer.grundy->get_str();
    for (const Position& position : answer.after.value_or(solver::Sum()))
      solution.after.push_back(solver::describe({position}));
    std::vector<std::string> notes = parsed.notes;
    if (const std::size_t count = problem.positions.size(); count > positions.size())
      notes.push_back(fmt::format("this is a sum of {} positions, one for each line", count));
    if (!game.misere && !answer.grundy)
      notes.emplace_back("only the outcome was within reach, not the Grundy value");
    return call.complete(std::move(solution), notes);
  });
}

Period prove_period(const Game& game, Table::Values values, double budget_seconds,
                    const Settings& settings) {
  return make_search(settings, budget_seconds, [=](Call& call, const Deadline& deadline) {
    const AnyGame parsed = call.parse(game);
    const bool grundy = values == Table::Values::kGrundy;
    return call.complete(period_of(parsed, grundy, deadline, call.options()), parsed.notes);
  });
}

Period prove_period(const Game& game, Table::Values values, double budget_seconds,
                    Destination& destination, const Settings& settings) {
  return make_call(settings, "positions", [&](Call& call) {
    const bool json = destination.wants_json("a period");
    const Deadline deadline = call.keep_budget(budget_seconds);
    const AnyGame parsed = call.parse(game);
    const bool grundy = values == Table::Values::kGrundy;
    const auto* const moves = std::get_if<MoveSet>(&parsed.rules);
    LongJob job{.words = {.command = "period", .options = {{"", game.rules}}},
                .readings = {{"", parsed.stored_name()}},
                .resumable = moves == nullptr || is_bounded(*moves),
                .has_shards = false};
    if (grundy) job.words.options["grundy"].reset();
    if (game.misere) job.words.options["misere"].reset();
    call.open(destination, job);
    // Only a search with a thread of its own can give up in the midst of a step of GMP or FLINT.
    const auto search = [parsed, grundy](Call& own, const Deadline& limit) {
      return own.complete(period_of(parsed, grundy, limit, own.options(), own.journal()));
    };
    Period found =
        job.resumable ? search(call, deadline) : make_search(settings, budget_seconds, search);
    if (json) {
      destination.write_json(to_json(found), found.report);
    } else {
      destination.write(to_string(found));
    }
    found.report = call.finish(found.report, parsed.notes);
    return found;
  });
}

std::string to_string(const Period& period) {
  return fmt::format("period {}\npreperiod {}\n{}proved {}\n", period.period, period.preperiod,
                     period.saltus != 0 ? fmt::format("saltus {}\n", period.saltus) : "",
                     period.proof);
}

Congruence prove_congruence(const Game& game, const std::string& p, const std::string& q,
                            double budget_seconds, const Settings& settings) {
  return make_search(settings, budget_seconds, [=](Call& call, const Deadline& deadline) {
    const AnyGame given = call.parse(game);
    if (const auto* heaps = std::get_if<HeapRules>(&given.rules); heaps != nullptr && given.misere)
      return call.complete(compare_sums(*heaps, p, q, deadline, call.options()));
    const FiniteRules board = given.as_lattice();
    const Position first = read_position(p, given);
    const Position second = read_position(q, given);
    Congruence found{.report = host_report(call.options(), "a proof runs on the host")};
    if (const auto witness = tell_apart(board, first, second, deadline, call.options())) {
      found.witness = solver::describe({witness->r});
      found.reason = fmt::format("with it added, the {} is a P-position and the other is not",
                                 witness->first_is_p ? "first" : "second");
    } else {
      found.congruent = true;
      found.reason = "their outcomes are the same, " + what_is_added(given, board);
    }
    return call.complete(std::move(found), given.notes_on_sums());
  });
}

}  // namespace nimbit
