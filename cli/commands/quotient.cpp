// nimbit quotient
#include "cli/certified.hpp"
#include "host/base/numbers.hpp"

namespace nimbit::cli {
namespace {

struct QuotientArguments {
  std::string rules;
  Option max_heap, budget;
  bool misere = false;
  CommonArguments common;
};

ExitCode run_quotient(const QuotientArguments& arguments) {
  const u64 heap =
      arguments.max_heap ? parse_number(*arguments.max_heap, "--max-heap", {1, kMaxU32}) : 0;
  const auto prove = [&](double seconds, const Settings& settings) {
    return prove_quotient({.rules = arguments.rules, .max_heap = static_cast<unsigned>(heap)},
                          seconds, settings);
  };
  return certify(
      arguments.common, arguments.budget, "a quotient", R"({"order":null,"proved":false})", prove,
      [](const MisereQuotient& found) { return found.shortfall.empty() ? kDone : kUndecided; },
      /*has_partial_findings=*/true);
}

}  // namespace

Command quotient_command() {
  const auto arguments = std::make_shared<QuotientArguments>();
  return {
      "quotient",
      "Find and prove the misere quotient of a heap game; -o saves its certificate",
      arguments->common.after(
          {{"GAME", "", "kayles, octal:0.123, grundy, mark:2, or moves on one heap such as 1,3,4",
            &arguments->rules, true},
           {"--max-heap", "D", "Stop at heaps of D beans, if no period is proved before",
            &arguments->max_heap},
           {"--misere", "", "Changes nothing: a quotient is always of misere play",
            &arguments->misere},
           {"--budget", "SECONDS", "Give the last partial quotient after this long (default 30)",
            &arguments->budget}},
          "Text by default, or json"),
      {"quotient kayles", "quotient dawson-kayles --max-heap 33 --json",
       "quotient octal:0.123 -o certificate.json"},
      [arguments] { return run_quotient(*arguments); }};
}

}  // namespace nimbit::cli
