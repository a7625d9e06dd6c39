// nimbit strategy
#include "cli/invocation.hpp"

namespace nimbit::cli {
namespace {

constexpr std::string_view kNoStrategy =
    R"({"proved":false,"method":null,"generating_function":null,"quotient_order":null})";
constexpr std::string_view kNoSectors = R"({"proved":false,"method":null,"sectors":null})";

struct Arguments : SearchArguments {
  bool summary = false;
  bool grundy = false;

  [[nodiscard]] Strategy::Scope scope() const {
    using enum Strategy::Scope;
    return grundy ? kGrundy : summary ? kSummary : kFull;
  }
};

// The findings go to standard output, and -o is for their certificate.
ExitCode run(const Arguments& arguments) {
  CommonArguments shown = arguments.common;
  shown.to = {.format = shown.to.format};
  Invocation invocation(shown, "a strategy");
  const Option& path = arguments.common.to.output;
  const bool prints = path.value_or("") == "-";
  Destination file({.output = path, .force = arguments.common.to.force});
  const SignalWatch watch(file);
  static_cast<void>(file.wants_json("a certificate"));
  if (path) file.open(invocation.settings());
  const auto undecided = arguments.scope() == Strategy::Scope::kFull ? kNoStrategy : kNoSectors;
  return invocation.search(arguments.budget, undecided, [&](double seconds) {
    const Strategy found =
        prove_strategy(arguments.game.game(), arguments.scope(), seconds, invocation.settings());
    invocation.end_budget();
    // The file comes first, so that it is saved even if nobody reads the findings.
    if (path) {
      file.write(certificate_of(found));
      file.finish();
    }
    if (prints) return invocation.finish(found.report);
    return invocation.answer(found, [](const Strategy& proved) { return to_string(proved); });
  });
}

}  // namespace

Command strategy_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "strategy",
      "Find and prove a closed form for all P-positions; -o saves its certificate",
      arguments->around(
          {{"--summary", "", "Print only the sectors: their slopes, lattices and densities",
            &arguments->summary},
           {"--grundy", "", "The sectors of the Grundy values, for two heaps",
            &arguments->grundy}}),
      {"strategy \"(1,0) (0,1) (-1,1)\" --misere", "strategy kayles --max-heap 5 --misere",
       "strategy \"(1,6) (3,3) (4,1)\" --summary", "strategy \"(1,3) (2,-1)\" -o certificate.json"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
