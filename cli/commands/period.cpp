// nimbit period
#include "host/subtraction/period.hpp"

#include <fmt/format.h>

#include "cli/invocation.hpp"
#include "host/base/deadline.hpp"
#include "host/base/errors.hpp"
#include "host/heaps/octal_sequence.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  GameArguments game;
  Value grundy;
  BudgetArgument budget;
  CommonArguments common;
};

struct Finding {
  PeriodResult result;
  std::string reason;  // what proves it, or why nothing does
};

Finding find(const MoveSet& game, PeriodJob job, const Deadline& deadline,
             const RunOptions& options) {
  if (!game.finite())
    return {{}, "no finite look proves a period of infinitely many moves, or of one past 2^64"};
  for (const Point& move : game.moves) job.moves.push_back(move[0]);
  const PeriodResult result = find_period(job, deadline, options);
  if (!result.proved)
    return {result, fmt::format("no period was proved in the first {} positions; raise --budget",
                                result.positions)};
  const auto [period, preperiod] = *result.proved;
  return {result,
          fmt::format("the {} values from position {} recur from {}, and decide all later ones",
                      job.moves.back(), preperiod, preperiod + period)};
}

Finding find(const HeapRules& rules, bool grundy, bool misere, const Deadline& deadline,
             const RunOptions& options) {
  if (rules.mark != 0)
    return {{}, "MARK-t is aperiodic, so there is no period to prove; solve answers for any heap"};
  const PeriodResult result = find_octal_period(rules, grundy, deadline, options, misere);
  if (result.proved) {
    return {result,
            fmt::format("by the Guy-Smith theorem, from the Grundy values of the first {} heaps",
                        result.positions)};
  }
  return {result, fmt::format("no period was proved in the first {} heaps; {}", result.positions,
                              rules.unequal ? "whether Grundy's game has one is an open problem"
                                            : "raise --budget")};
}

ExitCode run(const Arguments& arguments) {
  const bool grundy = arguments.grundy.has_value();
  const bool json = arguments.common.wants_json("a period");
  const Deadline deadline(arguments.budget.seconds());
  Invocation invocation(arguments.common, "positions");
  invocation.start_budget(deadline.seconds_left(), json,
                          R"({"period":null,"preperiod":null,"proved":false)");
  const AnyGame game = arguments.game.parse();
  const auto* moves = std::get_if<MoveSet>(&game.rules);
  if (std::holds_alternative<lattice::Game>(game.rules))
    throw Refusal("period is for one heap, and this is a lattice game", "use strategy");
  if (game.dimensions() != 1) {
    throw Refusal(fmt::format("period is for one heap, and the game has {}", game.dimensions()),
                  "use table or strategy");
  }
  const auto [result, reason] =
      moves != nullptr ? find(*moves, {{}, grundy, game.misere}, deadline, invocation.options())
                       : find(std::get<HeapRules>(game.rules), grundy, game.misere, deadline,
                              invocation.options());
  const std::string subject =
      fmt::format("the {}{}", game.misere ? "misere " : "", grundy ? "Grundy values" : "outcomes");
  if (!result.proved) {
    return invocation.give_up(fmt::format("for {}, {}", subject, reason), result.report);
  }
  const auto [period, preperiod] = *result.proved;
  invocation.answer(json ? fmt::format(R"({{"period":"{}","preperiod":"{}","proved":true{})",
                                       period, preperiod, invocation.json_tail(result.report))
                         : fmt::format("period {}\npreperiod {}\nproved for {}: {}\n", period,
                                       preperiod, subject, reason));
  return invocation.finish(result.report, game.notes);
}

}  // namespace

Command period_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "period",
      "Prove the least period and preperiod of a one-heap game",
      arguments->common.after(
          arguments->game.before(
              {{"--grundy", "", "Of the Grundy values instead of the outcomes", &arguments->grundy},
               arguments->budget.argument()}),
          "Text by default, or json"),
      {"period 2,5,7 --grundy", "period 100,400,1201,1601 --json", "period octal:0.16 --grundy"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
