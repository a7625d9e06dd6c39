// From the facts of a census's games to its rows, in two ways that check each other.
#pragma once

#include "host/games/census/facts.hpp"
#include "host/rows/formulas.hpp"
#include "kernels/rows/cpu/evaluator.hpp"

namespace nimbit {

struct CensusQuestion {
  struct Statistic {
    RowExpression asked;
    Formula formula;
    std::optional<u32> input;  // the column of facts, if the expression is only its name
  };

  // Reads the texts of `stat` and `where`. Bad text is a Refusal.
  CensusQuestion(std::shared_ptr<const GameFamily> games, FactJob options,
                 std::string_view statistics, const std::optional<std::string>& where = {});

  // Which of the FactColumns a name stands for.
  [[nodiscard]] u32 column_of(const std::string& name) const;

  // Whether it asks only for the periods and preperiods of ranked sets, with no filter.
  [[nodiscard]] bool is_plain() const;

  std::shared_ptr<const GameFamily> family;
  FactJob facts;
  std::vector<Statistic> columns;

  // The filter, as it was asked and in two parts. The first has only parameters, and is tested
  // before a game is built.
  std::optional<RowExpression> asked_filter;
  std::optional<Formula> early_filter;
  std::optional<Formula> filter;
};

// By the question's formulas, a column at a time. Both functions stop before the first game for
// which a formula fails, and set facts.failure.
class ColumnAnswers {
 public:
  explicit ColumnAnswers(const CensusQuestion& question) : question_(question) {}

  // Lists the games of these keys that pass the early filter, with their parameters.
  void list_games(Window keys, FactColumns& facts);

  void make_rows(FactColumns& facts, Rows& rows);

 private:
  std::vector<i128> evaluate(const Formula& formula, FactColumns& facts, std::vector<u32>& rows);
  std::vector<u32> passing(const std::optional<Formula>& filter, FactColumns& facts);
  void fail_at(std::size_t row, FactColumns& facts) const;

  const CensusQuestion& question_;
  cpu::Evaluator evaluator_;
};

// By the expressions as they were asked, with GMP, one game at a time. Throws a Mismatch unless the
// game with this key is in `facts` and `rows` as it should be. Returns its place in `facts`, if
// any.
std::optional<std::size_t> check_answer(const CensusQuestion& question, const FactColumns& facts,
                                        const Rows& rows, u64 key);

}  // namespace nimbit
