// Expressions on whole numbers, and their exact values. parser.hpp reads them from text.
#pragma once

#include <gmpxx.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "kernels/base/operations.hpp"

namespace nimbit {

// The nodes of an expression are in postfix order: each follows its operands.
struct ExpressionNode {
  Operation operation;
  u32 size = 1;  // the number of nodes in the subexpression that ends with this node
  mpz_class number{};
  std::string name{};
};

using Expression = std::vector<ExpressionNode>;
using ExpressionView = std::span<const ExpressionNode>;

// The operands of the last node, if it has two.
inline std::pair<ExpressionView, ExpressionView> operands(ExpressionView whole) {
  return {operand_of(whole, 0), operand_of(whole, 1)};
}

bool has_names(ExpressionView expression);

// What is wrong with an expression. The message continues a sentence about it: "divides by zero".
class BadExpression : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Thrown for text that has no reading at all in the grammar.
class MalformedExpression : public BadExpression {
 public:
  using BadExpression::BadExpression;
};

// The usual limit on the bits of a power or a product: far above any option's, yet quick to reach.
inline constexpr std::size_t kMostNumberBits = 1 << 16;

struct Arithmetic {
  std::size_t most_bits = kMostNumberBits;  // of a power or a product
  bool limits_all = false;                  // most_bits is the limit of every other result too

  // Throws BadExpression for a name that it does not know. Without it, there are no names.
  std::function<mpz_class(const std::string& name)> value_of{};
};

// The arithmetic of the kernels' formulas, whose values have a sign and 127 bits.
inline Arithmetic row_arithmetic(std::function<mpz_class(const std::string&)> value_of) {
  return {.most_bits = 127, .limits_all = true, .value_of = std::move(value_of)};
}

// Both throw BadExpression. The operation has two operands, or has one and takes `a`.
mpz_class apply_exactly(Operation operation, const mpz_class& a, const mpz_class& b,
                        const Arithmetic& arithmetic = {});
mpz_class evaluate(ExpressionView expression, const Arithmetic& arithmetic = {});

// These convert the values of formulas.
mpz_class to_long(i128 number);
i128 to_wide(const mpz_class& number);

}  // namespace nimbit
