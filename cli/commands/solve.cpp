// nimbit solve
#include "host/solve/solve.hpp"

#include <fmt/format.h>

#include "cli/invocation.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  GameArguments game;
  std::vector<std::string> positions;
  BudgetArgument budget;
  CommonArguments common;
};

std::string as_text(const solver::Answer& answer, bool misere) {
  const std::string grundy = answer.grundy ? answer.grundy->get_str() : "unknown";
  return fmt::format("outcome {}\n{}after {}\n", answer.is_p ? 'P' : 'N',
                     misere ? "" : fmt::format("grundy {}\n", grundy),
                     answer.after ? solver::describe(*answer.after) : "none");
}

// A position of one heap is a string, and any other a list of them.
std::string as_open_json(const solver::Answer& answer) {
  return fmt::format(
      R"({{"outcome":"{}","grundy":{},"after":{})", answer.is_p ? 'P' : 'N',
      answer.grundy ? fmt::format("\"{}\"", answer.grundy->get_str()) : "null",
      answer.after ? fmt::format("[{}]", solver::describe(*answer.after, {',', '[', ']', "\""}))
                   : "null");
}

ExitCode run(const Arguments& arguments) {
  const bool json = arguments.common.wants_json("a solution");
  const double budget = arguments.budget.seconds();
  Invocation invocation(arguments.common, "positions");
  invocation.start_budget(budget, json, R"({"outcome":null,"grundy":null,"after":null)");
  solver::Problem problem{
      .positions = {}, .options = invocation.options(), .deadline = Deadline(budget)};
  const AnyGame game = arguments.game.parse();
  const solver::Solver methods = solver::solver_for(game, arguments.positions, problem);
  std::vector<std::string> notes = game.notes;
  if (problem.positions.size() > arguments.positions.size())
    notes.push_back(
        fmt::format("this is a sum of {} positions, one for each line", problem.positions.size()));
  try {
    const solver::Answer answer = solver::solve(methods, problem);
    if (!game.misere && !answer.grundy)
      notes.emplace_back("only the outcome was within reach, not the Grundy value");
    invocation.answer(json ? as_open_json(answer) + invocation.json_tail(answer.report)
                           : as_text(answer, game.misere));
    return invocation.finish(answer.report, notes);
  } catch (const Undecided& error) {
    return invocation.give_up(error.what());
  }
}

}  // namespace

Command solve_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "solve",
      "Say who wins a position or a sum of them, and how",
      arguments->common.after(
          arguments->game.before(
              {{"POSITION", "", "17, 10^100, \"(3,5)\" or @FILE; several are a sum", nullptr, true,
                &arguments->positions},
               arguments->budget.argument()}),
          "Text by default, or json"),
      {"solve 2,5,7 10^100", "solve wythoff \"(10^30,10^31)\"", "solve kayles 7 11 10^50 --json",
       "solve mark:3 10^1000000 -o answer.txt", "solve kayles 3 4 9 --misere --max-heap 9"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
