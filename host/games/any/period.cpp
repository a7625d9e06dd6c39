#include "host/games/any/period.hpp"

#include <fmt/format.h>

#include "host/games/heaps/octal_sequence.hpp"
#include "host/games/periodicity/recognition.hpp"
#include "host/games/periodicity/search.hpp"
#include "host/games/subtraction/period.hpp"
#include "host/run/backend.hpp"

namespace nimbit {
namespace {

struct Prover {
  Play play;
  const Deadline& deadline;
  const RunOptions& options;
  Journal* journal;

  [[nodiscard]] std::string subject() const {
    return fmt::format("for the {}{}", play.misere ? "misere " : "",
                       play.grundy ? "Grundy values" : "outcomes");
  }

  [[noreturn]] void give_up(const std::string& cause, const std::string& hint = "") const {
    throw Undecided(subject() + ", " + cause, hint);
  }

  [[nodiscard]] Period of_infinite_set(const MoveSet& game) const {
    if (!periodic::is_recognised(game))
      give_up(
          "nimbit proves a period only for moves that are finite or plainly eventually periodic");
    try {
      Report report = host_report(options, "a proof runs on the host");
      const periodic::Table moves = periodic::moves_of(game, deadline);
      const auto [values, cases] = prove_values(moves, play, deadline);
      report.computed = report.verified = cases;
      return {.period = values.period(),
              .preperiod = values.threshold(),
              .proof = fmt::format("{}: the moves have the period {} from {} on, so the first {} "
                                   "values decide all later ones",
                                   subject(), moves.period(), moves.threshold(), cases),
              .report = report,
              .saltus = values.saltus};
    } catch (const Undecided& error) {
      give_up(error.what());
    }
  }

  Period operator()(const MoveSet& game) const {
    if (game.dimensions != 1) {
      throw Refusal(fmt::format("period is for one heap, and the game has {}", game.dimensions),
                    "use table or strategy");
    }
    const std::optional<MoveSet> list =
        as_finite_list(game, {.run = options, .deadline = deadline});
    if (!list) return of_infinite_set(game);
    const auto [proved, positions, report] = find_period(*list, play, deadline, options, journal);
    if (!proved)
      give_up(fmt::format("no period was proved in the first {} positions", positions),
              "raise `budget`");
    const auto [period, preperiod] = *proved;
    return {
        period, preperiod,
        fmt::format("{}: the {} values from position {} recur from {}, and decide all later ones",
                    subject(), list->moves.back()[0], preperiod, preperiod + period),
        report};
  }

  Period operator()(const HeapRules& rules) const {
    if (play.misere && rules.splits())
      throw Refusal("where heaps split, misere play depends on all heaps together",
                    "quotient proves the period of their classes");
    if (rules.mark != 0)
      give_up("MARK-t is aperiodic, so there is no period to prove", "solve answers for any heap");
    const auto [proved, heaps, report] = find_octal_period(rules, play, deadline, options, journal);
    if (!proved) {
      give_up(
          fmt::format("no period was proved in the first {} heaps", heaps),
          rules.unequal ? "whether Grundy's game has one is an open problem" : "raise `budget`");
    }
    return {
        proved->period, proved->preperiod,
        fmt::format("{}: by the Guy-Smith theorem, from the Grundy values of the first {} heaps",
                    subject(), heaps),
        report};
  }

  Period operator()(const FiniteRules& /*game*/) const {
    throw Refusal("period is for one heap, and this is a lattice game", "use strategy");
  }

  Period operator()(const PositionRule& /*rule*/) const {
    throw Refusal("nimbit proves no period for a rule whose moves depend on the position",
                  "use table");
  }
};

}  // namespace

Period period_of(const AnyGame& game, bool grundy, const Deadline& deadline,
                 const RunOptions& options, Journal* journal) {
  return std::visit(Prover{{grundy, game.misere}, deadline, options, journal}, game.rules);
}

}  // namespace nimbit
