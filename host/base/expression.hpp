// The one grammar of numbers, of the entries of moves, and of questions about rows. From the
// loosest binding to the tightest, it has:
//
//   ||      &&      == != < <= > >=      + -      * / % and 3k      - !      ^ **
//
// Comparisons chain as in Python, and powers group from the right. An operand is a number, a name,
// an expression in parentheses, or one of the functions gcd lcm min max abs isqrt isprime.
#pragma once

#include <gmpxx.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/operations.hpp"

namespace nimbit {

// The nodes of an expression are in postfix order: each follows its operands.
struct ExpressionNode {
  Operation operation;
  u32 size = 1;  // the nodes of the part that ends here
  mpz_class number{};
  std::string name{};
};

using Expression = std::vector<ExpressionNode>;
using ExpressionView = std::span<const ExpressionNode>;

// The operands of the last node, if it has two.
inline std::pair<ExpressionView, ExpressionView> operands(ExpressionView whole) {
  const ExpressionView both = whole.first(whole.size() - 1);
  return {both.first(both.size() - both.back().size), both.last(both.back().size)};
}

// What is wrong with an expression. The message continues a sentence about it: "divides by zero".
class BadExpression : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The part of those that breaks the grammar.
class MalformedExpression : public BadExpression {
 public:
  using BadExpression::BadExpression;
};

inline constexpr u32 kDeepestNesting = 50;

// `most_bits` limits a number such as 1e100. Throws BadExpression.
Expression parse_expression(std::string_view text, std::size_t most_bits);

// Splits a list at the commas outside parentheses, and trims each item.
std::vector<std::string_view> split_expressions(std::string_view list);

struct Arithmetic {
  std::size_t most_bits;  // of a power or a product
  bool rounds = false;    // `/` rounds down, and every result is held to most_bits

  // Throws BadExpression for a name that it does not know. Without it, there are no names.
  std::function<mpz_class(const std::string& name)> value_of{};
};

// Those of formulas, whose values have a sign and 127 bits.
inline Arithmetic row_arithmetic(std::function<mpz_class(const std::string&)> value_of) {
  return {127, true, std::move(value_of)};
}

// Both throw BadExpression. An operation with one operand takes `a`.
mpz_class apply_exactly(Operation operation, const mpz_class& a, const mpz_class& b,
                        const Arithmetic& arithmetic);
mpz_class evaluate(ExpressionView expression, const Arithmetic& arithmetic);

// These convert the values of formulas.
mpz_class to_long(i128 number);
i128 to_wide(const mpz_class& number);

}  // namespace nimbit
