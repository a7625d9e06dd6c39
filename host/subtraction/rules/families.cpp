#include "host/subtraction/rules/families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/numbers.hpp"
#include "host/rows/formulas.hpp"

namespace nimbit {
namespace {

constexpr std::string_view kEntry = "the move's entry";
constexpr u64 kHighestPower = 64;
constexpr std::size_t kMostBits = 1 << 16;

// The coefficients of the powers of k, from the lowest. There is at least one.
using Coefficients = std::vector<mpz_class>;

Coefficients multiply(const Coefficients& a, const Coefficients& b) {
  if (a.size() + b.size() - 2 > kHighestPower) throw BadExpression("has too high a power");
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
  if (operation != Operation::kPower || b[0] < 0 || b.size() > 1)
    throw BadExpression("is no polynomial");
  Coefficients power{1};
  for (mpz_class left = b[0]; left > 0; --left) power = multiply(power, a);
  return power;
}

// Every name counts as k.
Coefficients expand(ExpressionView expression) {
  std::vector<Coefficients> stack;
  for (const ExpressionNode& node : expression) {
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

// The entries as polynomials, if they all are.
std::optional<std::vector<Coefficients>> expand_all(const std::vector<Expression>& entries) {
  try {
    std::vector<Coefficients> all;
    all.reserve(entries.size());
    for (const Expression& entry : entries) all.push_back(expand(entry));
    return all;
  } catch (const BadExpression&) {
    return std::nullopt;
  }
}

// The family of the members after the first `skipped`, if all of its coefficients fit.
std::optional<Family> after_first(u64 skipped, const std::vector<Coefficients>& entries) {
  Family family;
  for (std::size_t axis = 0; axis < entries.size(); ++axis) {
    Coefficients shifted = entries[axis];
    for (std::size_t done = 1; done < shifted.size(); ++done) {
      for (std::size_t i = shifted.size() - 1; i >= done; --i)
        shifted[i - 1] += shifted[i] * skipped;
    }
    while (!shifted.empty() && shifted.back() == 0) shifted.pop_back();
    for (const mpz_class& coefficient : shifted) {
      if (!coefficient.fits_ulong_p()) return std::nullopt;
      family.entries[axis].push_back(coefficient.get_ui());
    }
  }
  return family;
}

bool varies(const Family& family) {
  return std::ranges::any_of(family.entries,
                             [](const Polynomial& entry) { return entry.size() > 1; });
}

GeneralFamily compile(std::string_view written, std::span<const std::string_view> entries,
                      const std::string& condition) {
  GeneralFamily family{
      .text = std::string(written), .variables = {}, .entries = {}, .condition = {}};
  const auto formula_of = [&](std::string_view text, std::string_view what) {
    const RowExpression expression(text, what);
    return expression.compile(std::array{expression.nodes()}, [&](const std::string& name) {
      if (!is_among(name, "i j k l"))
        expression.refuse(fmt::format("has {}; the variables are i, j, k and l", name));
      if (family.variables.find(name) == std::string::npos) family.variables += name;
      if (family.variables.size() > GeneralFamily::kMostVariables)
        expression.refuse("has a fourth variable; the limit is 3");
      return static_cast<u32>(family.variables.find(name));
    });
  };
  for (const std::string_view entry : entries) family.entries.push_back(formula_of(entry, kEntry));
  family.condition = formula_of(condition.empty() ? "1" : condition, "the condition");
  return family;
}

// A few first moves, and then a polynomial family. The kernels for rays need that form.
std::optional<MoveSet> with_polynomial_tail(const GeneralFamily& family,
                                            const std::vector<Coefficients>& entries) {
  constexpr u64 kMostSkipped = 1 << 20;
  const auto suffices = [&](u64 skipped) {
    return family.holds_above(skipped) && after_first(skipped, entries);
  };
  u64 skipped = 1;
  for (; !suffices(skipped); skipped *= 2) {
    if (skipped == kMostSkipped) return std::nullopt;
  }
  for (u64 step = skipped / 2; step > 0; step /= 2) skipped -= suffices(skipped - step) ? step : 0;
  const std::optional<Family> tail = after_first(skipped, entries);
  const std::optional<std::vector<Point>> head = family.few_moves(skipped);
  if (!tail || !head || !varies(*tail)) return std::nullopt;
  return MoveSet{entries.size(), *head, {*tail}};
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

MoveSet parse_family(std::string_view written, std::span<const std::string_view> entries,
                     const std::string& condition, const Warn& warn) {
  GeneralFamily family = compile(written, entries, condition);
  std::vector<Expression> expressions;
  for (const std::string_view entry : entries)
    expressions.push_back(parse_expression(entry, kMostBits));
  const auto polynomials = family.variables.size() == 1 ? expand_all(expressions) : std::nullopt;
  if (const auto whole =
          polynomials && condition.empty() ? after_first(0, *polynomials) : std::nullopt) {
    for (const std::string_view entry : entries) warn_of_power(entry, warn);
    if (varies(*whole)) return {entries.size(), {}, {*whole}};
    return {entries.size(), family.few_moves(1).value()};
  }
  if (auto moves = family.few_moves()) return {entries.size(), *std::move(moves)};
  if (auto game = polynomials ? with_polynomial_tail(family, *polynomials) : std::nullopt)
    return *std::move(game);
  family.require_bounds();
  return {.dimensions = entries.size(), .moves = {}, .general = {std::move(family)}};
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
