// nimbit solve
#include <fmt/ranges.h>

#include "cli/invocation.hpp"

namespace nimbit::cli {
namespace {

struct SolveArguments : SearchArguments {
  std::vector<std::string> positions;
};

ExitCode run_solve(const SolveArguments& arguments) {
  const Game game = arguments.game.game();
  const auto as_text = [&](const Solution& found) {
    return fmt::format("outcome {}\n{}after {}\n", found.is_p_position ? 'P' : 'N',
                       game.misere ? "" : "grundy " + found.grundy.value_or("unknown") + '\n',
                       found.after.empty() ? "none" : fmt::to_string(fmt::join(found.after, " ")));
  };
  Invocation invocation(arguments.common, "a solution");
  return invocation.search(
      arguments.budget, R"({"outcome":null,"grundy":null,"after":null})", [&](double seconds) {
        return invocation.answer(solve(game, arguments.positions, seconds, invocation.settings()),
                                 as_text);
      });
}

}  // namespace

Command solve_command() {
  const auto arguments = std::make_shared<SolveArguments>();
  return {
      "solve",
      "Say who wins a position or a sum of them, and how",
      arguments->around({{"POSITION", "", "17, 10^100, \"(3,5)\" or @FILE; several are a sum",
                          &arguments->positions, true}}),
      {"solve 2,5,7 10^100", "solve wythoff \"(10^30,10^31)\"", "solve kayles 7 11 10^50 --json",
       "solve mark:3 10^1000000 -o answer.txt", "solve kayles 3 4 10^20 --misere"},
      [arguments] { return run_solve(*arguments); }};
}

}  // namespace nimbit::cli
