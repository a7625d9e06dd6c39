// nimbit strategy
#include "cli/certified.hpp"

namespace nimbit::cli {
namespace {

constexpr std::string_view kNoStrategy =
    R"({"proved":false,"method":null,"generating_function":null,"quotient_order":null})";
constexpr std::string_view kNoSectors = R"({"proved":false,"method":null,"sectors":null})";

struct StrategyArguments : SearchArguments {
  bool summary = false;
  bool grundy = false;

  [[nodiscard]] Strategy::Scope scope() const {
    using enum Strategy::Scope;
    return grundy ? kGrundy : summary ? kSummary : kFull;
  }
};

ExitCode run_strategy(const StrategyArguments& arguments) {
  const auto prove = [&](double seconds, const Settings& settings) {
    return prove_strategy(arguments.game.game(), arguments.scope(), seconds, settings);
  };
  return certify(arguments.common, arguments.budget, "a strategy",
                 arguments.scope() == Strategy::Scope::kFull ? kNoStrategy : kNoSectors, prove,
                 [](const Strategy&) { return kDone; });
}

}  // namespace

Command strategy_command() {
  const auto arguments = std::make_shared<StrategyArguments>();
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
      [arguments] { return run_strategy(*arguments); }};
}

}  // namespace nimbit::cli
