// Compiles the expressions of a question about rows into the formulas that the kernels evaluate.
#pragma once

#include "host/base/parser.hpp"
#include "kernels/rows/formula.hpp"

namespace nimbit {

// The formula of these expressions, joined by &&, without its text. input_of(name) says which
// column a name reads. Throws BadExpression.
Formula compile_formula(std::span<const ExpressionView> parts,
                        const std::function<u32(const std::string&)>& input_of);

// An expression as the user gave it, with the option that it came from.
class RowExpression {
 public:
  static constexpr std::size_t kLongest = 1000;  // characters

  // Bad text is a Refusal that begins with `what`.
  RowExpression(std::string_view text, std::string_view what);

  [[nodiscard]] const std::string& text() const { return text_; }  // without spaces
  [[nodiscard]] ExpressionView nodes() const { return nodes_; }

  // The name, if the expression is nothing else.
  [[nodiscard]] const std::string* name() const;

  // The parts that && joins at the top.
  [[nodiscard]] std::vector<ExpressionView> conditions() const;

  // As compile_formula(), for parts of this expression. The formula has the text of the whole.
  [[nodiscard]] Formula compile(std::span<const ExpressionView> parts,
                                const std::function<u32(const std::string&)>& input_of) const;

  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  std::string what_;
  std::string text_;
  Expression nodes_;
};

// The marks of `count-at` that lie in the range, ascending: a list of numbers, or an expression in
// n = 0, 1, ... whose values rise.
std::vector<u64> parse_marks(std::string_view text, u64 first, u64 last);

}  // namespace nimbit
