// nimbit congruent
#include "cli/invocation.hpp"

namespace nimbit::cli {
namespace {

struct CongruentArguments : SearchArguments {
  std::string p, q;
};

std::string congruence_as_text(const Congruence& found) {
  return (found.witness ? "congruent no\nwitness " + *found.witness + '\n'
                        : "congruent yes\nproved: ") +
         found.reason + '\n';
}

ExitCode run_congruent(const CongruentArguments& arguments) {
  Invocation invocation(arguments.common, "a congruence");
  return invocation.search(
      arguments.budget, R"({"congruent":null,"witness":null})", [&](double seconds) {
        return invocation.answer(prove_congruence(arguments.game.game(), arguments.p, arguments.q,
                                                  seconds, invocation.settings()),
                                 congruence_as_text);
      });
}

}  // namespace

Command congruent_command() {
  const auto arguments = std::make_shared<CongruentArguments>();
  return {
      "congruent",
      "Prove that two positions stay alike whatever is added, or tell them apart",
      arguments->around({{"P", "", "A position, such as \"(2,0)\"", &arguments->p, true},
                         {"Q", "", "Another", &arguments->q, true}}),
      {"congruent \"(1,0) (0,1) (-1,1)\" 0,1 0,3 --misere", "congruent kayles 1,8 4,4 --misere"},
      [arguments] { return run_congruent(*arguments); }};
}

}  // namespace nimbit::cli
