// nimbit period
#include "host/games/period.hpp"

#include <fmt/format.h>

#include "cli/invocation.hpp"
#include "host/games/notation.hpp"
#include "host/io/numbers.hpp"
#include "host/run/errors.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  Value game, grundy, misere, budget;
  CommonArguments common;
};

std::string as_text(const PeriodJob& job, const PeriodResult& result) {
  const std::string subject = fmt::format("the {}{}", job.misere ? "misere " : "",
                                          job.grundy ? "Grundy values" : "outcomes");
  if (!result.proved) {
    return fmt::format(
        "undecided: no period of {} was proved in the first {} positions; raise --budget\n",
        subject, result.positions);
  }
  const auto [period, preperiod] = *result.proved;
  return fmt::format(
      "period {}\npreperiod {}\nproved for {}: the {} values from position {} recur from {}, "
      "and decide all later ones\n",
      period, preperiod, subject, job.moves.back(), preperiod, preperiod + period);
}

std::string as_open_json(const PeriodResult& result) {
  if (!result.proved) return R"({"period":null,"preperiod":null,"proved":false)";
  return fmt::format(R"({{"period":"{}","preperiod":"{}","proved":true)", result.proved->period,
                     result.proved->preperiod);
}

ExitCode run(const Arguments& arguments) {
  const MoveSet game = parse_game(*arguments.game);
  if (game.dimensions != 1) {
    throw Refusal(
        fmt::format("period is for one heap, and the game has {}; use table", game.dimensions));
  }
  PeriodJob job{{}, arguments.grundy.has_value(), arguments.misere.has_value()};
  for (const Point& move : game.moves) job.moves.push_back(move[0]);
  const double budget = parse_seconds(arguments.budget.value_or("30"), "--budget");
  const bool json = arguments.common.wants_json("a period");
  Invocation invocation(arguments.common, "positions");
  if (!game.finite()) {
    const std::string reason =
        "undecided: no finite look proves a period of infinitely many moves, or of one past 2^64";
    const RunReport nothing;
    invocation.output().write(json ? as_open_json({}) + invocation.json_tail(nothing)
                                   : reason + '\n');
    invocation.output().finish();
    if (json) invocation.note(reason);
    return kUndecided;
  }
  const PeriodResult result = find_period(job, budget, invocation.options());
  invocation.output().write(json ? as_open_json(result) + invocation.json_tail(result.report)
                                 : as_text(job, result));
  invocation.finish(result.report, game.notes);
  return result.proved ? kDone : kUndecided;
}

}  // namespace

Command period_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"period",
          "Prove the least period and preperiod of a one-heap game",
          arguments->common.after(
              {{"GAME", "", "The moves, such as 2,5,7", &arguments->game, true},
               {"--grundy", "", "Of the Grundy values instead of the outcomes", &arguments->grundy},
               {"--misere", "", "The player who cannot move wins", &arguments->misere},
               {"--budget", "SECONDS", "Give up after this long (default 30)", &arguments->budget}},
              "Text by default, or json"),
          {"period 2,5,7 --grundy", "period 100,400,1201,1601 --json"},
          [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
