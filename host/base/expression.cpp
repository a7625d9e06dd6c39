// Evaluates expressions exactly, with GMP. It shares no arithmetic with the kernels' formulas, so
// it is their reference too.
#include "host/base/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/long_numbers.hpp"

namespace nimbit {
namespace {

using enum Operation;

[[noreturn]] void too_large(const Arithmetic& arithmetic) {
  if (arithmetic.limits_all) throw BadExpression("overflows: a value has to lie within 2^127 of 0");
  throw BadExpression(fmt::format("is far too large; a power or a product may have {} bits",
                                  describe_limit(arithmetic.most_bits)));
}

mpz_class raise(const mpz_class& base, const mpz_class& exponent, const Arithmetic& arithmetic) {
  if (exponent < 0) throw BadExpression("has a negative exponent");
  if (abs(base) <= 1) return exponent == 0 ? 1 : mpz_class(exponent % 2 == 0 ? abs(base) : base);
  i64 bits = 0;
  const double size =
      std::log2(std::abs(mpz_get_d_2exp(&bits, base.get_mpz_t()))) + static_cast<double>(bits);
  if (exponent > arithmetic.most_bits ||
      exponent.get_d() * size > static_cast<double>(arithmetic.most_bits) + 0.5)
    too_large(arithmetic);
  mpz_class result;
  mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent.get_ui());
  return result;
}

mpz_class divide(Operation operation, const mpz_class& a, const mpz_class& b) {
  if (b == 0) throw BadExpression("divides by zero");
  mpz_class quotient;
  mpz_class remainder;
  mpz_fdiv_qr(quotient.get_mpz_t(), remainder.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
  if (operation == kModulo) return remainder;
  if (remainder != 0 && operation == kDivide)
    throw BadExpression("has a quotient that is not a whole number; to round it down, write //");
  return quotient;
}

mpz_class unlimited(Operation operation, const mpz_class& a, const mpz_class& b,
                    const Arithmetic& arithmetic) {
  const auto truth = [](bool holds) { return mpz_class(holds ? 1 : 0); };
  switch (operation) {
    case kNegate:
      return -a;
    case kNot:
      return truth(a == 0);
    case kAbs:
      return abs(a);
    case kSign:
      if (a == 0) throw BadExpression("divides by zero");
      return sgn(a);
    case kIsqrt:
      if (a < 0) throw BadExpression("takes the root of a negative number");
      return sqrt(a);
    case kIsPrime:
      if (a > kMaxU64) throw BadExpression("gives isprime a number past its limit of 2^64-1");
      // GMP's test includes that of Baillie and PSW, which is exact in this range.
      return truth(a > 1 && mpz_probab_prime_p(a.get_mpz_t(), 24) != 0);
    case kAdd:
      return a + b;
    case kSubtract:
      return a - b;
    case kMultiply:
      return a * b;
    case kDivide:
    case kFloorDivide:
    case kModulo:
      return divide(operation, a, b);
    case kPower:
      return raise(a, b, arithmetic);
    case kEqual:
      return truth(a == b);
    case kUnequal:
      return truth(a != b);
    case kLess:
      return truth(a < b);
    case kAtMost:
      return truth(a <= b);
    case kGreater:
      return truth(a > b);
    case kAtLeast:
      return truth(a >= b);
    case kAnd:
      return truth(a != 0 && b != 0);
    case kOr:
      return truth(a != 0 || b != 0);
    case kGcd:
      return gcd(a, b);
    case kLcm:
      return lcm(a, b);
    case kMin:
      return std::min(a, b);
    case kMax:
      return std::max(a, b);
    case kNumber:
    case kName:
      break;
  }
  return a;
}

}  // namespace

bool has_names(ExpressionView expression) {
  return std::ranges::count(expression, kName, &ExpressionNode::operation) > 0;
}

mpz_class apply_exactly(Operation operation, const mpz_class& a, const mpz_class& b,
                        const Arithmetic& arithmetic) {
  mpz_class result = unlimited(operation, a, b, arithmetic);
  const bool is_held =
      arithmetic.limits_all || operation == kMultiply || operation == kPower || operation == kLcm;
  if (is_held && mpz_sizeinbase(result.get_mpz_t(), 2) > arithmetic.most_bits)
    too_large(arithmetic);
  return result;
}

mpz_class evaluate(ExpressionView expression, const Arithmetic& arithmetic) {
  if (expression.size() == 1 && expression[0].operation == kNumber)
    return apply_exactly(kNumber, expression[0].number, 0, arithmetic);
  // For the right operand of && or ||, by its first node: where that operation is.
  std::vector<std::size_t> ends(expression.size());
  for (std::size_t i = 0; i < expression.size(); ++i) {
    if (expression[i].operation == kAnd || expression[i].operation == kOr)
      ends[i - expression[i - 1].size] = i;
  }
  std::vector<mpz_class> stack;
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const ExpressionNode& node = expression[i];
    if (ends[i] != 0 && (stack.back() != 0) == (expression[ends[i]].operation == kOr)) {
      stack.back() = stack.back() != 0 ? 1 : 0;
      i = ends[i];
    } else if (node.operation == kName) {
      if (!arithmetic.value_of) throw MalformedExpression("has a name");
      stack.push_back(arithmetic.value_of(node.name));
    } else if (operands_of(node.operation) == 2) {
      const mpz_class right = std::move(stack.back());
      stack.pop_back();
      stack.back() = apply_exactly(node.operation, stack.back(), right, arithmetic);
    } else {
      if (node.operation == kNumber) stack.push_back(node.number);
      stack.back() = apply_exactly(node.operation, stack.back(), 0, arithmetic);
    }
  }
  return std::move(stack.back());
}

mpz_class to_long(i128 number) {
  return (mpz_class(static_cast<i64>(number >> 64)) << 64) + static_cast<u64>(number);
}

i128 to_wide(const mpz_class& number) {
  const auto size = static_cast<i128>(
      join_words(mpz_getlimbn(number.get_mpz_t(), 1), mpz_getlimbn(number.get_mpz_t(), 0)));
  return number < 0 ? -size : size;
}

}  // namespace nimbit
