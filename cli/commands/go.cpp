// nimbit go
#include "cli/invocation.hpp"

namespace nimbit::cli {
namespace {

std::string play_as_text(const GoPlay& play) {
  std::string text;
  for (const std::string& board : play.boards) text += board + '\n';
  return text + "period " + std::to_string(play.period) + '\n';
}

}  // namespace

Command go_command() {
  const auto arguments = std::make_shared<JobArguments<Go>>();
  return {"go",
          "Play Go on a 1 x N board until a position recurs",
          arguments->common.after({{"N", "", "From 2 to 300", &arguments->job.n, true}}, "json"),
          {"go 4", "go 12 --json"},
          [arguments] {
            Invocation invocation(arguments->common, "a play");
            return invocation.answer(play(arguments->job, invocation.settings()), play_as_text);
          }};
}

}  // namespace nimbit::cli
