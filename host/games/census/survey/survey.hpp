// A *survey* is a census with any family of games and any question. Its games do not depend on each
// other, so a ChunkedRun shares them out. A row's key is its game's index plus one, and its label
// is the game's name.
#pragma once

#include "host/games/census/facts.hpp"
#include "host/rows/collector.hpp"
#include "host/rows/formulas.hpp"

namespace nimbit {

struct Survey {
  // Reads the texts of `stat` and `where`. Bad text is a Refusal.
  Survey(std::shared_ptr<const GameFamily> games, FactJob options, std::string_view statistics,
         const std::optional<std::string>& where);

  // Which of the FactColumns a name stands for.
  [[nodiscard]] u32 column_of(const std::string& name) const;

  std::shared_ptr<const GameFamily> family;
  Window keys;
  FactJob facts;
  std::vector<Formula> columns;
  Tallying tallying;

  // The filter, as it was asked and in two parts. The first has only parameters, and is tested
  // before a game is built.
  std::string asked_filter;
  std::optional<Formula> early_filter;
  std::optional<Formula> filter;
};

struct SurveyOptions {
  RunOptions run;
  Journal* journal = nullptr;
  u64 limit = kMaxU64;  // of the rows
  u64 chunk = 0;        // games; 0 leaves it to the run

  // Lets tests plant a fault between the kernels and the checks.
  std::function<void(FactColumns&)> intercept{};
};

// With no sink, it returns totals. A bad game is a Refusal, after the rows before it.
RowResult run_survey(const Survey& survey, const SurveyOptions& options, const RowSink* sink);

// Runs the kernels for listed sets and small tables, and has the reference check every game.
void self_test_survey(Backend backend);

}  // namespace nimbit
