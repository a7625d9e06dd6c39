// From the facts of a survey's games to its rows, in two ways that check each other.
#pragma once

#include "host/games/census/survey/survey.hpp"
#include "kernels/rows/cpu/evaluator.hpp"

namespace nimbit {

// By the survey's formulas, a column at a time.
class ColumnAnswers {
 public:
  explicit ColumnAnswers(const Survey& survey) : survey_(survey) {}

  // The games of these keys that pass the early filter, with their parameters.
  FactColumns list_games(Window keys);

  // Both stop before the first game for which a formula fails, and set facts.failure.
  Rows rows_of(FactColumns& facts);

 private:
  std::vector<i128> evaluate(const Formula& formula, const FactColumns& facts,
                             std::span<const u32> rows);
  std::vector<u32> passing(const std::optional<Formula>& filter, FactColumns& facts);
  void fail_at(std::size_t row, FactColumns& facts) const;

  const Survey& survey_;
  cpu::Evaluator evaluator_;
};

// By the expressions as they were asked, with GMP, one game at a time. Throws a Mismatch unless the
// game with this key is in `facts` and `rows` as it should be. Returns its place in `facts`, if
// any.
std::optional<std::size_t> check_answer(const Survey& survey, const FactColumns& facts,
                                        const Rows& rows, u64 key);

}  // namespace nimbit
