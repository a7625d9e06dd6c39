#include "host/games/rules/families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/long_numbers.hpp"
#include "host/base/numbers.hpp"
#include "host/rows/formulas.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit {
namespace {

constexpr u64 kHighestPower = 64;

// The coefficients of the powers of k, from the lowest. There is at least one.
using Coefficients = std::vector<mpz_class>;

Coefficients multiply(const Coefficients& a, const Coefficients& b) {
  if (a.size() + b.size() - 2 > kHighestPower) throw BadExpression("has too high a power");
  Coefficients product(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j)
      product[i + j] += apply_exactly(Operation::kMultiply, a[i], b[j]);
  }
  return product;
}

Coefficients combine_polynomials(Operation operation, Coefficients a, const Coefficients& b) {
  if (a.size() == 1 && b.size() == 1) return {apply_exactly(operation, a[0], b[0])};
  if (operation == Operation::kMultiply) return multiply(a, b);
  if (operation == Operation::kNegate) return multiply(a, {-1});
  if (operation == Operation::kAdd || operation == Operation::kSubtract) {
    a.resize(std::max(a.size(), b.size()));
    for (std::size_t i = 0; i < b.size(); ++i) a[i] = apply_exactly(operation, a[i], b[i]);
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
    if (operands_of(node.operation) > 2) throw BadExpression("is no polynomial");
    const Coefficients right = operands_of(node.operation) == 2 ? stack.back() : Coefficients{0};
    stack.resize(stack.size() + 1 - operands_of(node.operation));
    stack.back() = combine_polynomials(node.operation, stack.back(), right);
  }
  return stack.back();
}

// The entries as polynomials, if they all are.
std::optional<std::vector<Coefficients>> expand_all(std::span<const Expression> entries) {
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

// Lets a variable start at 0 where a comparison says so: k>=0, k>-1, k==0, or l>=k for such a k.
void find_starts(GeneralFamily& family, ExpressionView condition) {
  using enum Operation;
  const auto start_of = [&](ExpressionView side) -> i128* {
    if (side.back().operation != kName) return nullptr;
    return &family.starts.at(family.variables.find(side.back().name));
  };
  const auto follow = [&](ExpressionView low, ExpressionView high, int gap) {
    i128* start = start_of(high);
    if (start == nullptr || (has_names(low) && start_of(low) == nullptr)) return;
    const mpz_class least = (has_names(low) ? to_long(*start_of(low)) : evaluate(low)) + gap;
    if (least < 0) {
      throw BadExpression(
          fmt::format("lets {} start below 0, where no variable can; shift it", high.back().name));
    }
    if (least > 0 || *start == 0) return;
    *start = 0;
    family.skips_zero_move = family.skips_zero_move || has_names(low);
  };
  // A start that a number gives is found first, and each further round passes it on.
  for (std::size_t round = 0; round < family.variables.size(); ++round) {
    for (std::size_t i = 0; i < condition.size(); ++i) {
      const Operation operation = condition[i].operation;
      if (operation < kEqual || operation > kAtLeast || operation == kUnequal) continue;
      const auto [left, right] = operands(condition.first(i + 1).last(condition[i].size));
      if (round == 0 && has_names(left) && has_names(right)) continue;
      const int gap = operation == kLess || operation == kGreater ? 1 : 0;
      if (operation <= kAtMost) follow(left, right, gap);
      if (operation == kEqual || operation >= kGreater) follow(right, left, gap);
    }
  }
}

// "0<=2k" and "k+l>0" say nothing of variables that run from 1, so their author has 0 in mind. But
// only a comparison of the variable itself says where it starts.
void refuse_unclear_starts(const GeneralFamily& family, ExpressionView condition) {
  using enum Operation;
  std::vector<std::pair<ExpressionView, ExpressionView>>
      bounds;          // each a comparison, and its larger side
  std::string stated;  // the variables that are such a side
  for (std::size_t i = 0; i < condition.size(); ++i) {
    const Operation operation = condition[i].operation;
    if (operation < kLess || operation > kAtLeast) continue;
    const ExpressionView comparison = condition.first(i + 1).last(condition[i].size);
    const auto [left, right] = operands(comparison);
    const auto [low, high] = operation <= kAtMost ? std::pair(left, right) : std::pair(right, left);
    const bool is_polynomial = std::ranges::all_of(high, [](const ExpressionNode& node) {
      return std::ranges::count(std::array{kNumber, kName, kAdd, kSubtract, kMultiply},
                                node.operation) > 0;
    });
    if (high.back().operation == kName) {
      stated += high.back().name;
    } else if (is_polynomial && !has_names(low)) {
      bounds.emplace_back(comparison, high);
    }
  }
  for (const auto& [comparison, high] : bounds) {
    const Formula formula = compile_formula(std::array{comparison}, [&](const std::string& name) {
      return static_cast<u32>(family.variables.find(name));
    });
    for (const ExpressionNode& node : high) {
      if (node.operation != kName || stated.find(node.name) < stated.size()) continue;
      std::array<Interval, GeneralFamily::kMostVariables> values;
      values.fill({.low = 1});
      if (!bounds_of(formula, values).lacks_zero()) break;
      values.at(family.variables.find(node.name)) = {.low = 0, .high = 0};
      if (bounds_of(formula, values).is_zero()) continue;
      throw BadExpression(fmt::format(
          "does not say whether {0} runs from 0 or from 1; add {0}>=0 or {0}>=1 to its condition",
          node.name));
    }
  }
}

GeneralFamily compile(const std::string& text, std::span<const Expression> entries,
                      const Expression& condition) {
  if (text.size() > 4 * RowExpression::kLongest)
    throw BadExpression(
        fmt::format("has a family of over {} characters", 4 * RowExpression::kLongest));
  if (entries.size() > kMaxDimensions)
    throw BadExpression(fmt::format("has a family in over {} dimensions", kMaxDimensions));
  GeneralFamily family{.text = text};
  const auto formula_of = [&](ExpressionView expression) {
    return compile_formula(std::array{expression}, [&](const std::string& name) {
      if (family.variables.find(name) == std::string::npos) family.variables += name;
      if (family.variables.size() > GeneralFamily::kMostVariables)
        throw BadExpression("has a fourth variable in a family; the limit is 3");
      return static_cast<u32>(family.variables.find(name));
    });
  };
  for (const Expression& entry : entries) family.entries.push_back(formula_of(entry));
  family.condition =
      formula_of(condition.empty() ? Expression{{Operation::kNumber, 1, 1}} : condition);
  find_starts(family, condition);
  refuse_unclear_starts(family, condition);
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

MoveSet simplest_form(const GeneralFamily& family, std::span<const Expression> entries,
                      bool has_condition) {
  const auto polynomials = family.variables.size() == 1 ? expand_all(entries) : std::nullopt;
  if (const auto whole =
          polynomials && !has_condition ? after_first(0, *polynomials) : std::nullopt) {
    if (varies(*whole)) return {entries.size(), {}, {*whole}};
    return {entries.size(), family.few_moves(1).value()};
  }
  if (auto moves = family.few_moves()) return {entries.size(), *std::move(moves)};
  if (auto game = polynomials ? with_polynomial_tail(family, *polynomials) : std::nullopt)
    return *std::move(game);
  family.require_bounds();
  return {.dimensions = entries.size(), .moves = {}, .general = {family}};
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

bool is_listed(std::string_view name, std::string_view names) {
  for (std::size_t at = 0; !name.empty() && (at = names.find(name, at)) < names.size(); ++at) {
    const std::size_t end = at + name.size();
    if ((at == 0 || names[at - 1] == ' ') && (end == names.size() || !is_letter(names[end])))
      return true;
  }
  return false;
}

std::array<i128, GeneralFamily::kMostVariables> starts_of(const std::string& variables,
                                                          ExpressionView comparisons) {
  GeneralFamily family{.text = "", .variables = variables};
  find_starts(family, comparisons);
  refuse_unclear_starts(family, comparisons);
  return family.starts;
}

MoveSet family_of(const std::string& text, std::span<const Expression> entries,
                  const Expression& condition) {
  const GeneralFamily family = compile(text, entries, condition);
  MoveSet game = simplest_form(family, entries, !condition.empty());
  game.has_variable_from_zero = std::ranges::min(family.starts) == 0;
  return game;
}

MoveSet named_game(const Item& item) {
  const std::string& word = item.word;
  const bool takes_number = word == "powers" || word == "nim";
  if (takes_number == item.entries.empty() || (takes_number && has_names(item.entries[0].first))) {
    throw BadExpression(takes_number ? fmt::format("lacks a number, as in {}:3", word)
                                     : fmt::format("has a colon after {}, which takes none", word));
  }
  const auto number = [&](const char* what, const LongRange& limits) {
    const mpz_class value = evaluate(item.entries[0].first);
    return within(limits, value, what, describe_long(value)).get_ui();
  };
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
  if (word == "powers") {
    const u64 base = number("the base of powers:B", {2, kMaxU64});
    return growing_from_one([base](u128 term) { return term * base; });
  }
  if (word == "nim") return nim(number("the number of heaps in nim:D", {1, kMaxDimensions}));
  MoveSet game = nim(2);
  game.families.push_back({{Polynomial{0, 1}, Polynomial{0, 1}}});
  return game;
}

}  // namespace nimbit
