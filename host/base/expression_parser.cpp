#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/base/expression.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

using enum Operation;

struct Spelling {
  std::string_view text;
  Operation operation;
};

// A longer spelling comes before one that it begins with.
constexpr std::array kComparisons{Spelling{"==", kEqual},  Spelling{"!=", kUnequal},
                                  Spelling{"<=", kAtMost}, Spelling{">=", kAtLeast},
                                  Spelling{"<", kLess},    Spelling{">", kGreater}};
constexpr std::array kSums{Spelling{"+", kAdd}, Spelling{"-", kSubtract}};
constexpr std::array kProducts{Spelling{"*", kMultiply}, Spelling{"/", kDivide},
                               Spelling{"%", kModulo}};
constexpr std::array kPrefixes{Spelling{"-", kNegate}, Spelling{"!", kNot}};
constexpr std::array kFunctions{Spelling{"gcd", kGcd},        Spelling{"lcm", kLcm},
                                Spelling{"min", kMin},        Spelling{"max", kMax},
                                Spelling{"abs", kAbs},        Spelling{"isqrt", kIsqrt},
                                Spelling{"isprime", kIsPrime}};

bool is_letter(char symbol) { return (symbol | ' ') >= 'a' && (symbol | ' ') <= 'z'; }

// NOLINTBEGIN(misc-no-recursion): it is limited by kDeepestNesting
class Parser {
 public:
  Parser(std::string_view text, std::size_t most_bits) : rest_(text), arithmetic_{most_bits} {}

  Expression parse() {
    disjunction();
    if (take("=")) throw MalformedExpression("has a single =; compare with ==");
    if (!rest_.empty()) unexpected();
    return std::move(nodes_);
  }

 private:
  [[noreturn]] void unexpected() const {
    throw MalformedExpression(
        rest_.empty() ? "ends too soon" : fmt::format("cannot go on with {}", in_quotes(rest_)));
  }

  bool take_at_once(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool take(std::string_view word) {
    rest_ = trim(rest_);
    return take_at_once(word);
  }

  const Spelling* take_one(std::span<const Spelling> spellings) {
    const auto found =
        std::ranges::find_if(spellings, [&](Spelling one) { return take(one.text); });
    return found != spellings.end() ? &*found : nullptr;
  }

  void add(Operation operation) {
    u32 size = 1;
    for (u32 i = 0; i < operands_of(operation); ++i) size += nodes_[nodes_.size() - size].size;
    nodes_.push_back({operation, size});
  }

  void disjunction() {
    for (conjunction(); take("||"); add(kOr)) conjunction();
  }

  void conjunction() {
    for (comparison(); take("&&"); add(kAnd)) comparison();
  }

  // a < b < c becomes a < b && b < c.
  void comparison() {
    constexpr std::size_t kMostCopied = 1 << 12;
    sum();
    Expression middle;
    while (const Spelling* sign = take_one(kComparisons)) {
      const bool chained = !middle.empty();
      if ((copied_ += middle.size()) > kMostCopied)
        throw BadExpression("chains too many comparisons");
      std::ranges::move(middle, std::back_inserter(nodes_));
      sum();
      middle.assign(nodes_.end() - nodes_.back().size, nodes_.end());
      add(sign->operation);
      if (chained) add(kAnd);
    }
  }

  void sum() {
    product();
    while (const Spelling* sign = take_one(kSums)) {
      product();
      add(sign->operation);
    }
  }

  void product() {
    prefixed();
    for (Operation last = kMultiply;; add(last)) {
      const bool touches = rest_.data() == end_of_number_;
      if (const Spelling* sign = take_one(kProducts)) {
        last = sign->operation;
      } else if (!follows_number_ || rest_.empty() ||
                 !(is_letter(rest_[0]) || (touches && rest_[0] == '('))) {
        return;
      } else if (last != kMultiply) {
        throw BadExpression("divides by a product that is written without *; add parentheses");
      }
      prefixed();
    }
  }

  void prefixed() {
    if (++depth_ > kDeepestNesting)
      throw BadExpression(fmt::format("is nested more than {} deep", kDeepestNesting));
    if (const Spelling* sign = take_one(kPrefixes)) {
      prefixed();
      add(sign->operation);
    } else {
      operand();
      const std::string_view after = rest_;
      if (take("^") || take("**")) {
        prefixed();
        add(kPower);
      } else {
        rest_ = after;
      }
    }
    --depth_;
  }

  void operand() {
    const bool is_number = !rest_.empty() && is_digit(rest_[0]);
    if (is_number) {
      nodes_.push_back({kNumber, 1, decimal()});
      end_of_number_ = rest_.data();
    } else if (take("(")) {
      disjunction();
      if (!take(")")) unexpected();
    } else {
      named();
    }
    follows_number_ = is_number;
  }

  void named() {
    if (rest_.empty() || !is_letter(rest_[0])) unexpected();
    std::string name;
    while (!rest_.empty() && (is_letter(rest_[0]) || is_digit(rest_[0]) || rest_[0] == '_')) {
      name += rest_[0];
      rest_.remove_prefix(1);
    }
    const auto* function = std::ranges::find(kFunctions, name, &Spelling::text);
    if (function == kFunctions.end()) {
      if (take_at_once(":")) name += ':' + parameter();
      return nodes_.push_back({kName, 1, 0, name});
    }
    if (!take("(")) throw MalformedExpression(fmt::format("lacks the parentheses of {}", name));
    const bool takes_one = operands_of(function->operation) == 1;
    u32 count = 1;
    for (disjunction(); take(","); ++count) {
      disjunction();
      if (!takes_one) add(function->operation);
    }
    if (!take(")")) unexpected();
    if (takes_one != (count == 1))
      throw BadExpression(
          fmt::format("should give {} {}", name, takes_one ? "one number" : "two numbers or more"));
    if (takes_one) add(function->operation);
  }

  // The K of term:K takes in all the arithmetic on plain numbers that follows, as in term:2^64-1.
  std::string parameter() {
    const std::string_view start = rest_ = trim(rest_);
    const auto goes_on = [&] {
      const std::string_view next = trim(rest_);
      if (next.find_first_of("+-*^") != 0 || trim(next.substr(1)).find_first_of("0123456789") != 0)
        return false;
      rest_ = trim(next.substr(1));
      return true;
    };
    do {
      decimal();
    } while (goes_on());
    const Expression number =
        Parser(start.substr(0, start.size() - rest_.size()), kParameterBits).parse();
    return evaluate(number, {kParameterBits}).get_str();
  }

  std::string digits() {
    std::string found;
    do {
      const std::size_t length = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
      if (length == 0) unexpected();
      found += rest_.substr(0, length);
      rest_.remove_prefix(length);
    } while (take_at_once("_"));
    return found;
  }

  mpz_class decimal() {
    const auto ten_to = [&](const mpz_class& exponent) {
      return apply_exactly(kPower, 10, exponent, arithmetic_);
    };
    const std::string whole = digits();
    const std::string fraction = take_at_once(".") ? digits() : "";
    mpz_class number(whole + fraction, 10);
    if (take_at_once("e") || take_at_once("E")) {
      take_at_once("+");
      number *= ten_to(mpz_class(digits(), 10));
    } else if (!fraction.empty()) {
      // 1.000 is a thousand in much of the world.
      throw BadExpression("has a decimal point; write a whole number");
    }
    const mpz_class scale = ten_to(fraction.size());
    if (number % scale != 0) throw BadExpression("is not a whole number");
    return number / scale;
  }

  static constexpr std::size_t kParameterBits = 1 << 16;

  std::string_view rest_;
  Arithmetic arithmetic_;
  Expression nodes_;
  u32 depth_ = 0;
  std::size_t copied_ = 0;
  bool follows_number_ = false;  // so that a name or a parenthesis may follow as a factor
  const char* end_of_number_ = nullptr;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Expression parse_expression(std::string_view text, std::size_t most_bits) {
  return Parser(text, most_bits).parse();
}

std::vector<std::string_view> split_expressions(std::string_view list) {
  std::vector<std::string_view> items;
  i64 depth = 0;
  for (std::size_t start = 0, end = 0; end <= list.size(); ++end) {
    if (end == list.size() || (list[end] == ',' && depth <= 0)) {
      items.push_back(trim(list.substr(start, end - start)));
      start = end + 1;
    } else if (list[end] == '(' || list[end] == ')') {
      depth += list[end] == '(' ? 1 : -1;
    }
  }
  return items;
}

}  // namespace nimbit
