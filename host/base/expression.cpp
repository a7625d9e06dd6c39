// Evaluates expressions exactly, with GMP. It shares no arithmetic with the kernels' formulas, so
// it is their reference too.
#include "host/base/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "host/base/long_numbers.hpp"
#include "host/reference/orders.hpp"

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

u64 positive_word(const mpz_class& n, std::string_view function) {
  if (n < 1 || n > kMaxU64)
    throw BadExpression(fmt::format("gives {} a number n outside 1..2^64-1", function));
  return n.get_ui();
}

// A fraction modulo n, unless its denominator has no inverse.
std::optional<mpz_class> residue_of(const mpz_class& above, const mpz_class& below,
                                    const mpz_class& n) {
  if (n == 1) return 0;
  if (below == 0) return std::nullopt;
  const mpq_class fraction = mpq_class(above) / below;
  mpz_class inverse;
  if (mpz_invert(inverse.get_mpz_t(), fraction.get_den_mpz_t(), n.get_mpz_t()) == 0)
    return std::nullopt;
  return divide(kModulo, fraction.get_num() * inverse, n);
}

// kOrder or kIndex.
mpz_class order_of(Operation operation, std::span<const mpz_class> x) {
  const u64 n = positive_word(x[2], operation == kOrder ? "order(b,n)" : "index(b,n)");
  const mpz_class base = residue_of(x[0], x[1], n).value_or(0);
  const auto powers =
      reference::describe_powers(mpz_class(base > n / 2 ? base - n : base).get_si(), n);
  return operation == kOrder || powers.order == 0 ? powers.order : powers.phi / powers.order;
}

mpz_class power_modulo(std::span<const mpz_class> x) {
  const mpz_class& n = x[3];
  if (n < 1 || n >> 127 != 0) throw BadExpression("gives powmod a modulus outside 1..2^127-1");
  auto power = x[2] < 0 ? residue_of(x[1], x[0], n) : residue_of(x[0], x[1], n);
  if (!power) throw BadExpression("needs an inverse that does not exist modulo " + n.get_str());
  const mpz_class exponent = abs(x[2]);
  mpz_powm(power->get_mpz_t(), power->get_mpz_t(), exponent.get_mpz_t(), n.get_mpz_t());
  return *power;
}

mpz_class valuation_of(mpz_class number, const mpz_class& factor) {
  if (number == 0 || abs(factor) < 2)
    throw BadExpression("has a valuation without a limit: of 0, or by 0, 1 or -1");
  const mpz_class size = abs(factor);
  return mpz_remove(number.get_mpz_t(), number.get_mpz_t(), size.get_mpz_t());
}

mpz_class unlimited(Operation operation, std::span<const mpz_class> x,
                    const Arithmetic& arithmetic) {
  const mpz_class& a = x.front();
  const mpz_class& b = x.back();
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
    case kIsSquare:
      return truth(mpz_perfect_square_p(a.get_mpz_t()) != 0);
    case kPhi:
      return reference::totient(positive_word(a, "phi(n)"));
    case kLambda:
      return reference::carmichael(positive_word(a, "lambda(n)"));
    case kOmega:
      return reference::prime_factors(positive_word(a, "omega(n)")).size();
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
    case kXor:
      return a ^ b;
    case kValuation:
      return valuation_of(a, b);
    case kKronecker:
      return mpz_kronecker(a.get_mpz_t(), b.get_mpz_t());
    case kIf:
      return x[a != 0 ? 1 : 2];
    case kOrder:
    case kIndex:
      return order_of(operation, x);
    case kPowerMod:
      return power_modulo(x);
    case kPowerModSquare:
    case kNumber:
    case kName:
      break;
  }
  return a;
}

mpz_class limited(Operation operation, std::span<const mpz_class> x, const Arithmetic& arithmetic) {
  mpz_class result = unlimited(operation, x, arithmetic);
  const bool is_held =
      arithmetic.limits_all || operation == kMultiply || operation == kPower || operation == kLcm;
  if (is_held && mpz_sizeinbase(result.get_mpz_t(), 2) > arithmetic.most_bits)
    too_large(arithmetic);
  return result;
}

// An operand of &&, || or `if` that is evaluated only for one truth value of the first operand.
struct Side {
  u32 size = 0;   // in nodes
  u32 place = 0;  // among the operands
  bool wanted_if = true;
};

// Each side stands in the place of its first node.
std::vector<Side> find_sides(ExpressionView expression) {
  std::vector<Side> sides(expression.size());
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const Operation operation = expression[i].operation;
    for (u32 place = 1; is_conditional(operation) && place < operands_of(operation); ++place) {
      const ExpressionView side = operand_of(expression.first(i + 1), place);
      sides[static_cast<std::size_t>(side.data() - expression.data())] = {
          .size = side.back().size, .place = place, .wanted_if = operation != kOr && place == 1};
    }
  }
  return sides;
}

}  // namespace

bool has_names(ExpressionView expression) {
  return std::ranges::count(expression, kName, &ExpressionNode::operation) > 0;
}

mpz_class apply_exactly(Operation operation, const mpz_class& a, const mpz_class& b,
                        const Arithmetic& arithmetic) {
  const std::array both{a, b};
  return limited(operation, std::span(both).first(operands_of(operation)), arithmetic);
}

mpz_class evaluate(ExpressionView expression, const Arithmetic& arithmetic) {
  if (expression.size() == 1 && expression[0].operation == kNumber)
    return limited(kNumber, {&expression[0].number, 1}, arithmetic);
  const std::vector<Side> sides = find_sides(expression);
  std::vector<mpz_class> stack;
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const ExpressionNode& node = expression[i];
    const Side side = sides[i];
    if (side.size > 0 && (stack[stack.size() - side.place] != 0) != side.wanted_if) {
      stack.emplace_back();  // its operation ignores this
      i += side.size - 1;
    } else if (node.operation == kName) {
      if (!arithmetic.value_of) throw MalformedExpression("has a name");
      stack.push_back(arithmetic.value_of(node.name));
    } else {
      if (node.operation == kNumber) stack.push_back(node.number);
      const std::size_t first = stack.size() - std::max(operands_of(node.operation), 1U);
      stack[first] = limited(node.operation, std::span(stack).subspan(first), arithmetic);
      stack.resize(first + 1);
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
