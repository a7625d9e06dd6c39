// nimbit period
#include <fmt/format.h>

#include "cli/invocation.hpp"

namespace nimbit::cli {
namespace {

struct PeriodArguments : SearchArguments {
  bool grundy = false;
};

std::string period_as_text(const Period& found) {
  return fmt::format("period {}\npreperiod {}\nproved {}\n", found.period, found.preperiod,
                     found.proof);
}

ExitCode run_period(const PeriodArguments& arguments) {
  const auto values = arguments.grundy ? Table::Values::kGrundy : Table::Values::kOutcomes;
  Invocation invocation(arguments.common, "a period");
  return invocation.search(
      arguments.budget, R"({"period":null,"preperiod":null,"proved":false})", [&](double seconds) {
        return invocation.answer(
            prove_period(arguments.game.game(), values, seconds, invocation.settings()),
            period_as_text);
      });
}

}  // namespace

Command period_command() {
  const auto arguments = std::make_shared<PeriodArguments>();
  return {
      "period",
      "Prove the least period and preperiod of a one-heap game",
      arguments->around(
          {{"--grundy", "", "Of the Grundy values instead of the outcomes", &arguments->grundy}}),
      {"period 2,5,7 --grundy", "period 100,400,1201,1601 --json", "period octal:0.16 --grundy"},
      [arguments] { return run_period(*arguments); }};
}

}  // namespace nimbit::cli
