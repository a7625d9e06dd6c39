// Makes rows from columns of *inputs*, such as the facts of games or the coordinates of cells, by
// the expressions of `stat` and `where`. It does so in two ways that check each other.
#pragma once

#include <map>

#include "host/rows/formulas.hpp"
#include "kernels/rows/columns.hpp"
#include "kernels/rows/cpu/evaluator.hpp"

namespace nimbit {

// The inputs of some items, such as games or cells. The key of an item's row is its index plus one.
struct InputColumns {
  std::vector<u64> indices;               // of the items, ascending
  std::vector<std::vector<u64>> columns;  // an input that no expression reads may be left empty
  std::string failure{};                  // why the item after the last has no row

  void keep_first(std::size_t count);
};

class RowQuestion {
 public:
  using ValueOf = std::function<u64(u32 input)>;

  struct Statistic {
    RowExpression asked;
    Formula formula;
    std::optional<u32> input;  // if the expression is only the name of an input
  };

  // Reads the texts of `stat` and `where`. Bad text is a Refusal. input_of(name) says which input a
  // name stands for. is_early(condition) is asked once about each part that && joins in `where`.
  void read(std::string_view statistics, const std::optional<std::string>& where,
            const std::function<u32(const std::string&)>& input_of,
            const std::function<bool(ExpressionView)>& is_early);

  [[nodiscard]] bool reads(u32 input) const;

  // These two evaluate the expressions as they were asked, with GMP, for one item. Both throw
  // BadExpression. values_exactly() is for an item that passes the early filter, and returns
  // nothing if the rest of the filter drops it.
  [[nodiscard]] bool passes_exactly(bool early, const ValueOf& value_of) const;
  [[nodiscard]] std::vector<i128> values_exactly(const ValueOf& value_of) const;

  // Throws a Mismatch unless `rows` has these values for the item, or if there are none, no row.
  void compare(const Rows& rows, u64 index, std::span<const i128> expected) const;

  std::vector<Statistic> columns;

  // The filter, as it was asked and in two parts. The early part is tested before the costly inputs
  // are computed.
  std::optional<RowExpression> asked_filter;
  std::optional<Formula> early_filter;
  std::optional<Formula> filter;

  std::function<std::string(u64 index)> place;  // names an item in a message

 private:
  [[nodiscard]] mpz_class exactly(const std::string& text, ExpressionView part,
                                  const ValueOf& value_of) const;

  std::map<std::string, u32> inputs_;  // of the names in the expressions
  std::vector<bool> is_early_;         // for each condition
};

// Evaluates the question's formulas a column at a time. Both functions stop before the first item
// for which a formula fails, and set inputs.failure.
class ColumnAnswers {
 public:
  explicit ColumnAnswers(const RowQuestion& question) : question_(question) {}

  void filter_early(InputColumns& inputs);
  void make_rows(InputColumns& inputs, Rows& rows);

 private:
  template <class Take>
  void evaluate(const Formula& formula, InputColumns& inputs, std::vector<u32>& items, Take take);
  std::vector<u32> passing(const std::optional<Formula>& filter, InputColumns& inputs);
  void fail_at(std::size_t item, InputColumns& inputs) const;

  const RowQuestion& question_;
  cpu::Evaluator evaluator_;
};

}  // namespace nimbit
