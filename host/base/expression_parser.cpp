#include "host/base/expression_parser.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

using enum Operation;

struct Spelling {
  std::string_view text;
  Operation operation;
};

// A longer spelling comes before one that it begins with.
constexpr std::array kDisjunctions{Spelling{"||", kOr}};
constexpr std::array kConjunctions{Spelling{"&&", kAnd}};
constexpr std::array kComparisons{Spelling{"==", kEqual},  Spelling{"!=", kUnequal},
                                  Spelling{"<=", kAtMost}, Spelling{">=", kAtLeast},
                                  Spelling{"<", kLess},    Spelling{">", kGreater}};
constexpr std::array kSums{Spelling{"+", kAdd}, Spelling{"-", kSubtract}};
constexpr std::array kProducts{Spelling{"*", kMultiply}, Spelling{"//", kFloorDivide},
                               Spelling{"/", kDivide}, Spelling{"%", kModulo}};
constexpr std::array kPrefixes{Spelling{"-", kNegate}, Spelling{"!", kNot}};
constexpr std::array kPowers{Spelling{"^", kPower}, Spelling{"**", kPower}};

constexpr std::array kFunctions{Spelling{"gcd", kGcd},
                                Spelling{"lcm", kLcm},
                                Spelling{"min", kMin},
                                Spelling{"max", kMax},
                                Spelling{"abs", kAbs},
                                Spelling{"isqrt", kIsqrt},
                                Spelling{"issquare", kIsSquare},
                                Spelling{"isprime", kIsPrime},
                                Spelling{"phi", kPhi},
                                Spelling{"lambda", kLambda},
                                Spelling{"omega", kOmega},
                                Spelling{"valuation", kValuation},
                                Spelling{"kronecker", kKronecker},
                                Spelling{"xor", kXor},
                                Spelling{"powmod", kPowerMod},
                                Spelling{"order", kOrder},
                                Spelling{"index", kIndex},
                                Spelling{"if", kIf}};

// Whether the function takes two numbers or more.
bool takes_many(Operation function) { return function >= kGcd && function <= kMax; }

// Whether the function's last operand is N unless it is given. Without parentheses, the name of
// such a function is a plain name.
bool is_of_modulus(Operation function) {
  return (function >= kPhi && function <= kOmega) || function == kOrder || function == kIndex;
}

std::optional<Operation> take_one(Scanner& input, std::span<const Spelling> spellings) {
  for (const Spelling& spelling : spellings) {
    if (input.take(spelling.text)) return spelling.operation;
  }
  return std::nullopt;
}

std::string spellings_of(std::span<const Spelling> spellings, std::string_view separator) {
  std::vector<std::string_view> texts;
  std::ranges::transform(spellings, std::back_inserter(texts), &Spelling::text);
  return fmt::to_string(fmt::join(texts, separator));
}

Fraction leaf(ExpressionNode node) {
  Fraction fraction;
  fraction.numerator.push_back(std::move(node));
  return fraction;
}

// Programs print a float as 4.0, 1.2e+05 or 1.2E5, while people write 1.2e5. And 1.000 is a
// thousand in much of the world.
bool is_printed_float(std::string_view number) {
  if (number.find_first_of("E+") < number.size()) return true;
  const std::size_t point = number.find('.');
  return point < number.size() && number.size() - point != 4 && number.find('e') > number.size();
}

mpz_class value_of_number(std::string_view number, const Grammar& grammar) {
  if (const auto small = plain_number<u64>(number)) return *small;
  if (grammar.source == Grammar::Source::kFile && is_printed_float(number)) {
    if (const auto digits = digits_of_float(number)) return mpz_class(*digits);
  }
  std::string digits(number);
  std::erase_if(digits, [](char symbol) { return symbol == '_' || symbol == '+'; });
  const auto parts = split(digits, "eE");
  const auto halves = split(parts[0], ".");
  const std::string decimals(halves.size() == 2 ? halves[1] : "");
  if (parts.size() == 1 && !decimals.empty())
    throw BadExpression("has a decimal point; write a whole number");
  const auto ten_to = [&](const mpz_class& exponent) {
    return apply_exactly(kPower, 10, exponent, {grammar.most_bits});
  };
  mpz_class value(std::string(halves[0]) + decimals, 10);
  if (parts.size() == 1) return value;
  value *= ten_to(mpz_class(std::string(parts[1]), 10));
  if (value % ten_to(decimals.size()) != 0) throw BadExpression("is not a whole number");
  return value / ten_to(decimals.size());
}

}  // namespace

std::string list_operators() {
  const std::initializer_list<std::span<const Spelling>> levels{
      kDisjunctions, kConjunctions, kComparisons, kSums, kProducts, kPrefixes, kPowers};
  std::vector<std::string> texts;
  for (const auto level : levels) texts.push_back(spellings_of(level, " "));
  return fmt::to_string(fmt::join(texts, ", then "));
}

std::string list_functions() { return spellings_of(kFunctions, ", "); }

bool is_function(std::string_view name) {
  const auto* function = std::ranges::find(kFunctions, name, &Spelling::text);
  return function != kFunctions.end() && !is_of_modulus(function->operation);
}

std::string ExpressionParser::next_name() const {
  return grammar_.is_word ? lower_case(input.name()) : std::string(input.name());
}

bool ExpressionParser::sees_word() const {
  return grammar_.is_word && !input.name().empty() && grammar_.is_word(next_name());
}

ExpressionParser::Group ExpressionParser::next_group() const {
  const std::string_view rest = input.sees("([") ? input.rest() : "";
  const bool has_nim_heap = !rest.empty() && trim(rest.substr(1)).starts_with('*');
  Group group{.is_vector = input.sees("[") || has_nim_heap};
  for (std::size_t i = 0, depth = 0; i < rest.size() && group.end == 0; ++i) {
    if (rest[i] == '(' || rest[i] == '[') ++depth;
    if ((rest[i] == ')' || rest[i] == ']') && --depth == 0) group.end = input.place() + i + 1;
    if (depth == 1 && (rest[i] == ',' || rest[i] == ':' || rest.substr(i, 2) == ".."))
      group.is_vector = true;
    // A single | joins the parts of an option.
    if (depth == 1 && rest[i] == '|' && rest[i - 1] != '|' && rest.substr(i, 2) != "||")
      group.is_vector = true;
  }
  return group;
}

void ExpressionParser::expect(std::string_view token) {
  if (input.take(token)) return;
  if (input.rest().empty()) throw MalformedExpression(fmt::format("lacks a closing {}", token));
  unexpected();
}

void ExpressionParser::expect_end() {
  if (!input.rest().empty()) unexpected();
}

void ExpressionParser::unexpected() const {
  if (input.rest().empty()) throw MalformedExpression("ends too soon");
  if (input.sees("=")) throw MalformedExpression("has a single =; compare with ==");
  throw MalformedExpression("cannot go on with " + in_quotes(input.rest()));
}

std::string ExpressionParser::respelled(std::size_t from, std::size_t to,
                                        std::string_view middle) const {
  return in_quotes(std::string(input.text()).replace(from, to - from, middle));
}

// The whole text, in quotes, with parentheses around the characters from..to-1.
std::string ExpressionParser::enclosing(std::size_t from, std::size_t to) const {
  return respelled(from, to, fmt::format("({})", input.text().substr(from, to - from)));
}

// Fractions and chains of comparisons copy their operands, so an expression could grow without end.
Fraction ExpressionParser::limited(Fraction result) const {
  if (nodes_ + result.numerator.size() + result.denominator.size() > 4096 + 2 * input.text().size())
    throw BadExpression("has too many fractions or chained comparisons");
  return result;
}

// NOLINTBEGIN(misc-no-recursion): it is limited by kDeepestNesting
Expression ExpressionParser::expression(bool in_list) {
  in_list_ = in_list;
  Expression whole = as_whole(disjunction());
  nodes_ += whole.size();
  return whole;
}

Fraction ExpressionParser::disjunction() {
  Fraction left = conjunction();
  while (take_one(input, kDisjunctions))
    left = limited(combine(kOr, std::move(left), conjunction()));
  return left;
}

Fraction ExpressionParser::conjunction() {
  Fraction left = comparison();
  while (take_one(input, kConjunctions))
    left = limited(combine(kAnd, std::move(left), comparison()));
  return left;
}

// a < b < c becomes a < b && b < c.
Fraction ExpressionParser::comparison() {
  Fraction left = sum();
  Fraction chain;
  while (const auto operation = take_one(input, kComparisons)) {
    Fraction right = sum();
    Fraction link = combine(*operation, std::exchange(left, right), right);
    if (!chain.numerator.empty()) link = combine(kAnd, std::move(chain), std::move(link));
    chain = limited(std::move(link));
  }
  if (chain.numerator.empty()) return left;
  return chain;
}

Fraction ExpressionParser::sum() {
  for (Fraction left = product();;) {
    const std::size_t end = input.end();
    const std::size_t sign = input.place();
    const auto operation = take_one(input, kSums);
    if (!operation) return left;
    if (in_list_ && sign != end && !input.is_after_space()) {
      throw BadExpression(fmt::format("may have one item or two at its {}; write {} or {}",
                                      input.text()[sign], respelled(end, sign, ""),
                                      respelled(end, operation == kAdd ? sign + 1 : sign, ",")));
    }
    left = limited(combine(*operation, std::move(left), product()));
  }
}

Fraction ExpressionParser::product() {
  Fraction left = prefixed();
  for (Operation last = kMultiply;;) {
    const std::size_t end = input.end();
    const std::size_t sign = input.place();
    const auto operation = take_one(input, kProducts);
    if (operation == kMultiply && grammar_.has_options && in_list_ && sign != end &&
        !input.is_after_space()) {
      throw BadExpression(fmt::format("may have a product or a Nim heap at its *; write {} or {}",
                                      respelled(end, sign, ""), respelled(end, sign, ", ")));
    }
    if (!operation && !sees_unsigned_product(last != kMultiply)) return left;
    last = operation.value_or(kMultiply);
    left = limited(combine(last, std::move(left), prefixed()));
  }
}

// Whether another factor follows without its *, which only a number allows.
bool ExpressionParser::sees_unsigned_product(bool after_division) {
  const bool touches = !input.is_after_space();
  if (!input.sees("(") && input.name().empty() && !(touches && input.sees("0123456789")))
    return false;
  if (in_list_ && !touches) {
    // Nobody means a product by "1 k", by "k^2 k^3", by "2 squares" or by "2 (k : k>5)".
    if (!number_start_ || ends_exponent_ || sees_word() || next_group().is_vector ||
        input.text().compare(*number_start_, input.end() - *number_start_, "1") == 0) {
      return false;
    }
    refuse_unsigned_product("has a space where a * may be meant");
  }
  if (!number_start_) refuse_unsigned_product("lacks an operator");
  const std::size_t start = *number_start_;
  const std::size_t end = input.end();
  if (after_division || ends_exponent_) {
    const char* part = ends_exponent_ ? "exponent" : "divisor";
    const std::string apart = respelled(end, input.place(), "*");
    prefixed();
    throw BadExpression(fmt::format("does not say where its {} ends; write {} or {}", part,
                                    enclosing(start, input.end()), apart));
  }
  return true;
}

void ExpressionParser::refuse_unsigned_product(std::string_view problem) const {
  const auto with = [&](const char* sign) { return respelled(input.end(), input.place(), sign); };
  throw BadExpression(fmt::format("{}; write {} for a product{}", problem, with("*"),
                                  in_list_ ? ", or " + with(",") + " for two items" : ""));
}

Fraction ExpressionParser::prefixed() {
  if (++depth_ > kDeepestNesting)
    throw BadExpression(fmt::format("is nested more than {} deep", kDeepestNesting));
  const auto operation = take_one(input, kPrefixes);
  Fraction result = operation ? combine(*operation, prefixed()) : operand();
  if (!operation && take_one(input, kPowers)) {
    result = combine(kPower, std::move(result), prefixed());
    ends_exponent_ = true;
  }
  --depth_;
  return limited(std::move(result));
}

Fraction ExpressionParser::operand() {
  const std::size_t start = input.place();
  const bool is_number = input.sees("0123456789");
  Fraction result = is_number ? number() : input.sees("(") ? enclosed() : named();
  number_start_ = is_number ? std::optional(start) : std::nullopt;
  ends_exponent_ = false;
  return result;
}

Fraction ExpressionParser::enclosed() {
  expect("(");
  const bool in_list = std::exchange(in_list_, false);
  Fraction result = disjunction();
  expect(")");
  in_list_ = in_list;
  return result;
}

Fraction ExpressionParser::number() {
  const std::string_view token = input.number();
  if (const std::size_t start = input.place(); has_leading_zero(token)) {
    const std::size_t zeros = std::min(token.find_first_not_of('0'), token.size() - 1);
    std::string remedy = "leave that out, and any separator of thousands";
    if (start >= 2 && input.text()[start - 1] == ',' && is_digit(input.text()[start - 2]))
      remedy = fmt::format("write {} for one number, or {}", respelled(start - 1, start, ""),
                           respelled(start, start + zeros, ""));
    throw BadExpression("has a number with a leading zero; " + remedy);
  }
  input.take(token);
  return leaf({.operation = kNumber, .number = value_of_number(token, grammar_)});
}

Fraction ExpressionParser::named() {
  const std::size_t start = input.place();
  std::string name = next_name();
  const auto* function = std::ranges::find(kFunctions, name, &Spelling::text);
  if (name.empty() || (!grammar_.has_names && function == kFunctions.end())) unexpected();
  input.skip(name.size());
  if (function != kFunctions.end() && (is_function(name) || input.sees("(") || !grammar_.has_names))
    return call(name, function->operation);
  if (input.sees("(") && !input.is_after_space()) {
    refuse_unsigned_product(
        fmt::format("calls {}, which is none of the functions {}", name, list_functions()));
  }
  const auto value = grammar_.value_of ? grammar_.value_of(name) : std::nullopt;
  // The spelling has to read the same: 2a is not 23, nor is 2 e3 the number 2e3.
  if ((value || name[0] == 'e' || name[0] == 'E') && !input.spelling.empty() &&
      is_digit(input.spelling.back())) {
    input.spelling += '*';
  }
  input.spelling += value ? std::to_string(*value) : name;
  if (value) return leaf({.operation = kNumber, .number = *value});
  if (name == "term" && input.take(":")) name += ':' + index_of_term(start);
  return leaf({.operation = kName, .name = name});
}

Fraction ExpressionParser::call(const std::string& function, Operation operation) {
  input.spelling += function;
  if (!input.take("("))
    throw MalformedExpression(fmt::format("lacks the parentheses of {}", function));
  const bool in_list = std::exchange(in_list_, false);
  std::vector<Fraction> given;
  // A base is written as one number, and is two operands.
  const std::size_t wanted = operands_of(operation) - (operation > kIf ? 1 : 0);
  if (!input.sees(")")) given.push_back(disjunction());
  while (given.size() <= wanted && input.take(",")) {
    if (takes_many(operation) && given.size() == 2)
      given = {limited(combine(operation, std::move(given[0]), std::move(given[1])))};
    given.push_back(disjunction());
  }
  if (given.size() <= wanted) expect(")");
  in_list_ = in_list;
  if (given.size() + 1 == wanted && is_of_modulus(operation) && grammar_.has_names &&
      !grammar_.is_word)
    given.push_back(leaf({.operation = kName, .name = "N"}));
  if (given.size() != wanted) {
    constexpr std::array kCounts{"one number", "two numbers", "three numbers"};
    throw BadExpression(fmt::format("should give {} {}{}", function, kCounts.at(wanted - 1),
                                    takes_many(operation) ? " or more" : ""));
  }
  if (operation >= kIf) return combine(operation, std::move(given));
  given.resize(2);
  return combine(operation, std::move(given[0]), std::move(given[1]));
}

// Reads the K of term:K, which is a number or stands in parentheses. The name begins at `start`.
std::string ExpressionParser::index_of_term(std::size_t start) {
  const std::size_t first = input.place();
  if (!input.sees("(0123456789")) unexpected();
  const Expression index = as_whole(operand());
  const std::size_t end = input.end();
  const bool is_bare = number_start_.has_value();
  while (is_bare && input.sees("+-*^") && has_digit(trim(input.rest().substr(1)).substr(0, 1))) {
    input.skip(1);
    number();
  }
  if (input.end() == end) return evaluate(index).get_str();
  throw BadExpression(fmt::format("does not say where the K of term:K ends; write {} or {}",
                                  enclosing(first, input.end()), enclosing(start, end)));
}
// NOLINTEND(misc-no-recursion)

}  // namespace nimbit
