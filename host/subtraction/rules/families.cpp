#include "host/subtraction/rules/families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/expression.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

constexpr std::string_view kEntry = "the move's entry";
constexpr u64 kHighestPower = 64;
constexpr std::size_t kMostBits = 1 << 16;

[[noreturn]] void refuse(std::string_view text, std::string_view problem) {
  throw Refusal(fmt::format("{} {} {}", kEntry, in_quotes(text), problem));
}

// The coefficients of the powers of k, from the lowest. There is at least one.
using Coefficients = std::vector<mpz_class>;

Coefficients multiply(const Coefficients& a, const Coefficients& b) {
  if (a.size() + b.size() - 2 > kHighestPower)
    throw BadExpression("has a power of k past the limit of 64");
  Coefficients product(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j)
      product[i + j] += apply_exactly(Operation::kMultiply, a[i], b[j], {kMostBits});
  }
  return product;
}

Coefficients combine(Operation operation, Coefficients a, const Coefficients& b) {
  if (a.size() == 1 && b.size() == 1) return {apply_exactly(operation, a[0], b[0], {kMostBits})};
  if (operation == Operation::kMultiply) return multiply(a, b);
  if (operation == Operation::kNegate) return multiply(a, {-1});
  if (operation == Operation::kAdd || operation == Operation::kSubtract) {
    a.resize(std::max(a.size(), b.size()));
    for (std::size_t i = 0; i < b.size(); ++i)
      a[i] = apply_exactly(operation, a[i], b[i], {kMostBits});
    return a;
  }
  if (operation != Operation::kPower || b[0] < 0) throw MalformedExpression("");
  if (b.size() > 1) throw BadExpression("is not a polynomial; for B^k from B^0, write powers:B");
  Coefficients power{1};
  for (mpz_class left = b[0]; left > 0; --left) power = multiply(power, a);
  return power;
}

Coefficients expand(const Expression& expression) {
  std::vector<Coefficients> stack;
  for (const ExpressionNode& node : expression) {
    if (node.operation == Operation::kName && node.name != "k") throw MalformedExpression("");
    if (operands_of(node.operation) == 0) {
      stack.push_back(node.operation == Operation::kName ? Coefficients{0, 1}
                                                         : Coefficients{node.number});
      continue;
    }
    const Coefficients right = operands_of(node.operation) == 2 ? stack.back() : Coefficients{0};
    stack.resize(stack.size() + 1 - operands_of(node.operation));
    stack.back() = combine(node.operation, stack.back(), right);
  }
  return stack.back();
}

// People write 2^3k for a power with k in its exponent too.
void warn_of_power(std::string_view text, const Warn& warn) {
  for (const std::string_view factor : split(text, "+*")) {
    const std::string_view before = trim(factor.substr(0, factor.find('k')));
    if (before.size() == factor.size() || before.find('^') == std::string_view::npos) continue;
    warn(
        fmt::format("{} {} is read as ({})*k, not as a power with k in its exponent; write {}*k "
                    "to say so, or powers:B for those",
                    kEntry, in_quotes(text), before, before));
  }
}

// The terms below 2^64 of a sequence that grows at least geometrically, from 1.
template <class Next>
MoveSet growing_from_one(Next next) {
  MoveSet game{1, {}};
  game.unlisted = true;
  for (u128 term = 1; term <= kMaxU64; term = next(term)) game.moves.push_back({low_word(term)});
  return game;
}

MoveSet nim(std::size_t heaps) {
  MoveSet game{heaps, {}};
  for (std::size_t heap = 0; heap < heaps; ++heap)
    game.families.emplace_back().entries[heap] = {0, 1};
  return game;
}

MoveSet one_heap(const Polynomial& polynomial, u64 divisor = 1) {
  return {1, {}, {Family{{polynomial}, divisor}}};
}

}  // namespace

bool is_listed(std::string_view word, std::string_view names) {
  const auto stem = [](std::string_view name) { return name.substr(0, name.find(':')); };
  return std::ranges::count(split(names, ","), stem(word), stem) > 0;
}

bool mentions_a_game(std::string_view text) {
  const std::string lower = lower_case(text);
  return lower.find_first_not_of("k,*+() ") == std::string::npos ||
         std::ranges::any_of(split(lower, " \t,;\"()"), [](std::string_view word) {
           return is_listed(word, kSubtractionGameNames) || is_among(word, kOtherGameNames);
         });
}

Polynomial parse_polynomial(std::string_view text, const Warn& warn) {
  Polynomial sum;
  if (text.find('k') == std::string_view::npos) {
    sum.push_back(parse_number(text, kEntry));
  } else {
    try {
      for (const mpz_class& coefficient : expand(parse_expression(text, kMostBits))) {
        if (coefficient < 0)
          refuse(text,
                 "has a negative coefficient; start from the next k, as in \"1 2k+1\" for 2k-1");
        if (coefficient > kMaxU64) refuse(text, "has a coefficient past the limit of 2^64-1");
        sum.push_back(coefficient.get_ui());
      }
    } catch (const MalformedExpression&) {
      refuse(text, "is not a polynomial in k; write one as 3k+1 or 2k^2+k");
    } catch (const BadExpression& error) {
      refuse(text, error.what());
    }
    warn_of_power(text, warn);
  }
  while (!sum.empty() && sum.back() == 0) sum.pop_back();
  return sum;
}

std::optional<MoveSet> named_game(std::string_view word) {
  if (word == "squares") return one_heap({0, 0, 1});
  if (word == "cubes") return one_heap({0, 0, 0, 1});
  if (word == "triangular") return one_heap({0, 1, 1}, 2);
  if (word == "primes") return MoveSet{.dimensions = 1, .moves = {}, .primes = true};
  if (word == "fibonacci") {
    return growing_from_one(
        [before = u128{1}](u128 term) mutable { return term + std::exchange(before, term); });
  }
  if (word == "factorials")
    return growing_from_one([n = u64{1}](u128 term) mutable { return term * ++n; });
  const std::string_view parameter = word.substr(word.find(':') + 1);
  if (word.starts_with("powers:")) {
    const u64 base = parse_number(parameter, "the base of powers:B", {2, kMaxU64});
    return growing_from_one([base](u128 term) { return term * base; });
  }
  if (word.starts_with("nim:")) {
    return nim(parse_number(parameter, "the number of heaps in nim:D", {1, kMaxDimensions}));
  }
  if (word != "wythoff") return std::nullopt;
  MoveSet game = nim(2);
  game.families.push_back({{Polynomial{0, 1}, Polynomial{0, 1}}});
  return game;
}

}  // namespace nimbit
