// Random games and expressions, each written in several ways, give one object or a refusal.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "host/base/numbers.hpp"
#include "host/games/rules/notation.hpp"
#include "host/rows/formulas.hpp"
#include "kernels/rows/cpu/evaluator.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

// Chooses among the ways to write something, and notes whether the grammar promises them all.
class Speller {
 public:
  explicit Speller(Random& random) : random_(random) {}

  std::string any(std::initializer_list<std::string> ways) {
    return ways.begin()[random_.between(0, ways.size() - 1)];
  }

  // Now and then returns `careless`, which a person may write, but which may have a second reading.
  std::string or_careless(std::string sure, std::string careless) {
    if (random_.between(0, 5) > 0) return sure;
    may_be_refused = true;
    return careless;
  }

  std::string number(u64 n) {
    const std::string digits = std::to_string(n);
    return any({digits, digits, digits + "e0", fmt::format("({}/3)", 3 * n),
                fmt::format("({}//2)", 2 * n + 1)});
  }

  bool may_be_refused = false;

 private:
  Random& random_;
};

// An expression in m, as a tree whose value is found with GMP's fractions.
struct Tree {
  std::string symbol;  // an operator, "abs", "min", "m", or a number
  std::vector<Tree> operands{};
};

// NOLINTBEGIN(misc-no-recursion)
Tree random_tree(Random& random, u64 depth) {
  if (depth == 0) return {random.coin() ? "m" : std::to_string(random.between(0, 4))};
  const std::string symbol = Speller(random).any(
      {"+", "-", "*", "*", "*", "/", "/", "//", "%", "^", "==", "<", ">=", "abs", "min"});
  Tree tree{symbol, {random_tree(random, random.between(0, depth - 1))}};
  if (symbol != "abs") tree.operands.push_back(random_tree(random, symbol == "^" ? 0 : depth - 1));
  return tree;
}

// None where it divides by zero, or gives a fraction to %.
std::optional<mpq_class> value_at(const Tree& tree, u64 m) {
  const std::string& symbol = tree.symbol;
  if (tree.operands.empty()) return symbol == "m" ? mpq_class(m) : mpq_class(symbol);
  const auto left = value_at(tree.operands.front(), m);
  const auto right = value_at(tree.operands.back(), m);
  if (!left || !right) return std::nullopt;
  const mpq_class& a = *left;
  const mpq_class& b = *right;
  mpq_class power = 1;
  for (int i = 0; symbol == "^" && i < b; ++i) power *= a;
  const std::map<std::string, mpq_class> total{
      {"+", a + b},           {"-", a - b},         {"*", a * b},
      {"^", power},           {"abs", abs(a)},      {"min", std::min(a, b)},
      {"==", a == b ? 1 : 0}, {"<", a < b ? 1 : 0}, {">=", a >= b ? 1 : 0}};
  if (total.contains(symbol)) return total.at(symbol);
  if (b == 0 || (symbol == "%" && a.get_den() * b.get_den() != 1)) return std::nullopt;
  const mpq_class quotient = a / b;
  mpz_class floor;
  mpz_fdiv_q(floor.get_mpz_t(), quotient.get_num_mpz_t(), quotient.get_den_mpz_t());
  return symbol == "/" ? quotient : symbol == "//" ? mpq_class(floor) : mpq_class(a - floor * b);
}

// How tightly the tree's symbol binds.
int binding_of(const Tree& tree) {
  if (is_among(tree.symbol, "== < >=")) return 0;
  if (is_among(tree.symbol, "+ -")) return 1;
  if (is_among(tree.symbol, "* / // %")) return 2;
  return tree.symbol == "^" ? 3 : 4;
}

std::string spell(const Tree& tree, Speller& speller) {
  const std::string& symbol = tree.symbol;
  if (tree.operands.empty()) return symbol == "m" ? symbol : speller.number(std::stoul(symbol));
  std::string a = spell(tree.operands.front(), speller);
  if (symbol == "abs") return fmt::format("abs({})", a);
  std::string b = spell(tree.operands.back(), speller);
  if (symbol == "min") return fmt::format("min({},{}{})", a, speller.any({"", " "}), b);
  const int binding = binding_of(tree);
  const bool groups_from_left = binding == 1 || binding == 2;
  if (binding_of(tree.operands[0]) < binding + (groups_from_left ? 0 : 1)) a = '(' + a + ')';
  const bool is_enclosed = binding_of(tree.operands[1]) <= binding;
  if (is_enclosed) b = '(' + b + ')';
  const std::string space = speller.any({"", "", " ", "\u2009"});
  const std::string sign = symbol == "^"    ? speller.any({"^", "**"})
                           : symbol == "-"  ? speller.any({"-", "\u2212"})
                           : symbol == ">=" ? speller.any({">=", "\u2265"})
                                            : symbol;
  std::string full = a + space + sign + space + b;
  if (symbol != "*" || is_digit(b[0])) return full;
  if (tree.operands[0].operands.empty() && is_digit(a[0]))
    return speller.any({full, a + space + b});
  return speller.or_careless(full, a + (is_letter(a.back()) && is_letter(b[0]) ? " " : "") + b);
}
// NOLINTEND(misc-no-recursion)

// The value for m = 0, ..., 4, by the kernels' formula and by the exact evaluation.
void expect_values(const Tree& tree, const RowExpression& expression) {
  const Formula formula =
      expression.compile(std::array{expression.nodes()}, [](const std::string&) { return u32{0}; });
  for (u64 m = 0; m < 5; ++m) {
    const auto value = value_at(tree, m);
    const i128 expected = value && value->get_den() == 1 ? to_wide(value->get_num()) : kFailure;
    const auto load = [&](u32, cpu::RowList, cpu::Values& out) { out.fill(1, m); };
    EXPECT_TRUE(cpu::Evaluator().run(formula.steps, 1, load)[0] == expected) << m;
    i128 exact = kFailure;
    try {
      exact = to_wide(evaluate(RowExpression(expression.text(), "").nodes(),
                               row_arithmetic([&](const std::string&) { return mpz_class(m); })));
    } catch (const BadExpression&) {
    }
    EXPECT_TRUE(exact == expected) << m;
  }
}

TEST(Spellings, OfAnExpressionHaveItsValue) {
  Random random;
  u64 refusals = 0;
  for (u64 round = 0; round < rounds(1000); ++round) {
    const Tree tree = random_tree(random, 3);
    for (int i = 0; i < 4; ++i) {
      Speller speller(random);
      const std::string text = spell(tree, speller);
      SCOPED_TRACE(text);
      try {
        expect_values(tree, RowExpression(text, "it"));
      } catch (const Refusal& refusal) {
        EXPECT_TRUE(speller.may_be_refused) << refusal.what();
        ++refusals;
      }
    }
  }
  EXPECT_GT(refusals, 0);
}

// The moves first + k * step for k = 0, ..., count - 1, with `second` on a second heap if it has
// one.
struct Progression {
  u64 first;
  u64 step;
  u64 count;
  std::optional<u64> second;
};

std::string spell(const Progression& moves, Speller& speller) {
  const auto [first, step, count, second] = moves;
  const std::string rest = second ? speller.any({",", ", "}) + speller.number(*second) : "";
  const auto family = [&](const std::string& entry, const std::string& condition) {
    return fmt::format("({}{}{}{})", entry, rest, speller.any({":", " : "}), condition);
  };
  const auto single = [&](const std::string& entry) {
    return second ? speller.any({'(' + entry + rest + ')', "( " + entry + rest + " )"}) : entry;
  };
  const std::string k = speller.any({"k", "j", "K"});
  if (count == 1) {
    const std::string sure =
        speller.any({speller.number(first), fmt::format("1({}+1)", first - 1)});
    return single(speller.or_careless(
        sure, speller.any({fmt::format("({})(1)", first), fmt::format("{} -1", first + 1),
                           fmt::format("0{}", first), fmt::format("{}/2(1+1)", first),
                           fmt::format("{} (1)", 2 * first) + "/2"})));
  }
  const std::string last = std::to_string(first + (count - 1) * step);
  std::string sure = speller.any(
      {family(fmt::format("{}{}+{}", step, k, first), fmt::format("0<={}<{}", k, count)),
       family(fmt::format("{} + {}*{}", first, k, step), fmt::format("{0}>-1, {0}<{1}", k, count)),
       family(fmt::format("{}+{}({}-1)", first, step, k), fmt::format("{}\u2264{}", k, count)),
       family(k, fmt::format("{0}<={1}<={2} && ({1}-{0})/{3}==({1}-{0})//{3}", first, k, last,
                             step))});
  if (step != 1) return sure;
  return speller.or_careless(speller.any({sure, single(fmt::format("{}..{}", first, last))}),
                             single(fmt::format("{}:{}", first, last)));
}

TEST(Spellings, OfAGameHaveItsMoves) {
  Random random;
  u64 refusals = 0;
  for (u64 round = 0; round < rounds(500); ++round) {
    std::vector<Progression> parts(random.between(1, 4));
    std::set<Point> moves;
    for (Progression& part : parts) {
      part = {.first = random.between(2, 30),
              .step = random.between(1, 3),
              .count = random.coin() ? 1 : random.between(2, 5),
              .second = round % 2 == 0 ? std::optional(random.between(0, 3)) : std::nullopt};
      for (u64 k = 0; k < part.count; ++k)
        moves.insert({part.first + k * part.step, part.second.value_or(0)});
    }
    for (int i = 0; i < 4; ++i) {
      Speller speller(random);
      std::vector<std::string> items;
      for (const Progression& part : parts)
        items.insert(random.coin() ? items.begin() : items.end(), spell(part, speller));
      const std::string separator = round % 2 == 0
                                        ? speller.any({",", ", ", " ", ""})
                                        : speller.or_careless(speller.any({",", ",\u00A0"}), " ");
      const std::string list = fmt::to_string(fmt::join(items, separator));
      const std::string text =
          speller.any({list, '{' + list + '}', '[' + list + ']', "$S = \\{ " + list + " \\}$"});
      try {
        EXPECT_EQ(parse_game(text).moves, std::vector(moves.begin(), moves.end())) << text;
      } catch (const Refusal& refusal) {
        EXPECT_TRUE(speller.may_be_refused) << refusal.what();
        ++refusals;
      }
    }
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace nimbit::test
