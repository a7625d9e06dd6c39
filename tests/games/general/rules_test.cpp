// Games that are written POSITION -> OPTIONS.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "host/cells/writers.hpp"
#include "host/games/any/any_game.hpp"
#include "host/games/general/table.hpp"
#include "host/games/general/verify.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

using CellValues = std::vector<u32>;

CellValues all_cells(const CellStream& stream) {
  CellValues cells;
  stream.run([&](const CellBlock& block) {
    for (u64 cell = block.first(); cell < block.end(); ++cell) cells.push_back(block.value(cell));
  });
  return cells;
}

// The evaluator of rules fills this table even if the rule only subtracts.
CellValues rule_table(const std::string& text, const std::vector<u64>& sizes,
                      Play play = {.grundy = true}) {
  return all_cells(
      general::table(parse_position_rule(text), sizes, play, {.verify = Verify::kOff}));
}

// These are i-MARK({1},{2,3}), UPMARK, and taking at most half. Two other programs gave each value.
TEST(Rules, KnownSequences) {
  EXPECT_EQ(rule_table("n -> n-1, n/2, n/3", {20}),
            (CellValues{0, 1, 0, 2, 1, 0, 1, 0, 2, 0, 1, 0, 2, 0, 1, 2, 0, 1, 2, 0}));
  EXPECT_EQ(rule_table("n -> n-1, (n+1)//2", {20}),
            (CellValues{0, 1, 0, 1, 2, 0, 2, 0, 1, 2, 1, 0, 1, 2, 1, 0, 2, 0, 1, 0}));
  EXPECT_EQ(rule_table("n -> (n-k : 2k<=n)", {10}), (CellValues{0, 0, 1, 0, 2, 1, 3, 0, 4, 2}));
  const PositionRule rule = parse_position_rule("n -> n-1, n/2, n/3");
  const TableTotals totals =
      summarise_cells(general::table(rule, {100'000'000}, {.grundy = true}, {})).totals;
  EXPECT_EQ(totals.p_positions, 40883086);
  EXPECT_EQ(totals.sum, 86630292);
}

TEST(Rules, NimWithAPass) {
  const CellValues cells =
      rule_table("(x,y,z,p) -> (x-k,y,z,p) (x,y-k,z,p) (x,y,z-k,p) (x,y,z,0 : p==1 && x+y+z>0)",
                 {8, 8, 8, 2}, {});
  std::string found;
  for_each_cell({8, 8, 8}, [&](const Vec& x) {
    if (std::ranges::is_sorted(x) && cells[2 * cell_at(x, {8, 8, 8}) + 1] == 1)
      found += fmt::format("{} ", fmt::join(x, ""));
  });
  EXPECT_EQ(found, "000 012 034 056 111 133 144 155 166 177 222 235 247 367 ");
}

TEST(Rules, KnownFormulas) {
  constexpr i64 kSide = 150;
  const CellValues euclid =
      rule_table("(x,y) -> (x-k*y,y : y>0 && k*y<x) (x,y-k*x : x>0 && k*x<y)", {kSide, kSide});
  const CellValues fibonacci = rule_table("(n,b) -> (n-k,min(2k,n-k) : k<=b)", {kSide, kSide}, {});
  const std::set<i64> fibonacci_numbers{1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144};
  for (i64 x = 1; x < kSide; ++x) {
    for (i64 y = 1; y < kSide; ++y)
      ASSERT_EQ(euclid[cell_at({x, y}, {kSide, kSide})], std::abs(x * x - y * y) / (x * y));
    EXPECT_EQ(fibonacci[cell_at({x, x - 1}, {kSide, kSide})], fibonacci_numbers.count(x)) << x;
  }
  // The heaps pass the lengths of a column and of a batch of members.
  const CellValues lasker = rule_table("n -> n-k, (k|n-k : k<n)", {2500});
  for (u32 n = 1; n < lasker.size(); ++n)
    ASSERT_EQ(lasker[n], n % 4 == 0 ? n - 1 : n % 4 == 3 ? n + 1 : n);
  // Without its first heaps, this is the game 2,7. A Nim heap of any size may be a seed.
  EXPECT_EQ(rule_table("n -> (n-2 : n>=7), (n-7 : n>=7), (*0 : n<3)", {12}),
            (CellValues{1, 1, 1, 0, 0, 0, 0, 2, 2, 0, 1, 1}));
  EXPECT_EQ(rule_table("n -> (*k : 0<=k<70n), *10^15", {4}), (CellValues{0, 70, 140, 210}));
}

TEST(Rules, EachBuiltInGameEqualsItsRule) {
  std::vector<std::pair<std::string, std::string>> games{
      {"1,3,4", "n -> n-1, n-3, n-4"},
      {"squares", "n -> n-k^2"},
      {"cubes", "n -> n-k^3"},
      {"triangular", "n -> n-k*(k+1)/2"},
      {"primes", "n -> (n-k : isprime(k))"},
      {"fibonacci", "n -> (n-k : issquare(5k^2+4) || issquare(5k^2-4))"},
      {"factorials", "n -> n-1, n-2, n-6, n-24, n-120, n-720"},
      {"powers:3", "n -> (n-3^k : k>=0)"},
      {"wythoff", "(x,y) -> (x-k,y) (x,y-k) (x-k,y-k)"},
      {"nim:3", "(x,y,z) -> (k,y,z : 0<=k<x) (x,y-k,z) (x,y,z-k)"},
      {"(k,l : k<=l<2k+2)", "(x,y) -> (x-k,y-l : k<=l<2k+2)"},
      {"mark:2", "n -> n-1, n//2"},
      {"mark:5", "n -> (n-k : k<5), n//5"},
      {"octal:0.123", "n -> (0 : n==1), (n-2 : n>2), n-3"},
      {"kayles", "n -> (k|n-l-k : k>=0, l<=2)"},
      {"dawson-kayles", "n -> (k|n-2-k : k>=0)"},
      {"dawson-chess", "n -> (0 : n==1), n-2, (k|n-3-k : k>=0)"},
      {"grundy", "n -> (k|n-k : 2k<n)"},
      {"(1,0) (0,1) (-1,1)", "(x,y) -> (x-1,y) (x,y-1) (x+1,y-1)"}};
  std::string& fink = games.emplace_back("fink", "(x,y,z) ->").second;
  const FiniteRules finks_moves = parse_any_game({"fink"}).as_lattice();
  for (const Vec& move : finks_moves.moves)
    fink += fmt::format(" (x{:+},y{:+},z{:+})", -move[0], -move[1], -move[2]);
  for (const auto& [name, text] : games) {
    const PositionRule rule = parse_position_rule(text);
    const std::vector<u64> sizes(rule.dimensions,
                                 std::array<u64, 3>{600, 30, 6}.at(rule.dimensions - 1));
    for (int kind = 0; kind < (rule.adds_values() ? 2 : 4); ++kind) {
      const Play play{.grundy = kind % 2 == 1, .misere = kind >= 2};
      const CellValues expected =
          all_cells(parse_any_game({name, play.misere}).table(sizes, play.grundy, {}));
      EXPECT_EQ(rule_table(text, sizes, play), expected) << text << kind;
      const AnyGame parsed = parse_any_game({text, play.misere});
      if (std::holds_alternative<PositionRule>(parsed.rules)) continue;
      EXPECT_EQ(all_cells(parsed.table(sizes, play.grundy, {})), expected) << text << kind;
    }
  }
}

TEST(Rules, OnlyARuleThatJustSubtractsBecomesItsMoves) {
  const auto kind = [](const std::string& text) { return parse_any_game({text}).rules.index(); };
  for (const char* text : {"n -> n-1, n-3", "N \u2192 N-2k+1", "(x,y) -> (x-k,y-l : k<=l<2k)"})
    EXPECT_EQ(kind(text), kind("1,3")) << text;
  EXPECT_EQ(kind("(x,y) -> (x-1,y) (x+2,y-1)"), kind("fink"));
  for (const char* text :
       {"n -> n-k+1", "n -> n-k/2", "n -> n-k//2", "n -> (n-1 : n>3)", "n -> n", "(x,y) -> (y-1,x)",
        "(x,y) -> (x+k,y-k)", "n -> n-n//2", "n -> n+1, n-1"})
    EXPECT_EQ(kind(text), kind("n -> n/2")) << text;
}

// Every option lowers the sum of the heaps, or else keeps it below 12 and may close a cycle.
std::string random_rule(Random& random, std::size_t dimensions, bool adds_values) {
  const auto pick = [&](const std::vector<std::string>& texts) {
    return texts[random.between(0, texts.size() - 1)];
  };
  const std::vector<std::string> names = axis_names(dimensions);
  const std::string total = fmt::to_string(fmt::join(names, "+"));
  std::string text = fmt::format("({}) ->", fmt::join(names, ","));
  for (u64 left = random.between(1, 4); left > 0; --left) {
    const bool is_family = random.coin();
    const auto filled = [&](const std::string& pattern, const std::string& heap) {
      return fmt::format(fmt::runtime(pattern), heap, pick(names), random.between(1, 3),
                         is_family ? pick({"k", "k", dimensions == 2 ? "l" : "k"}) : "2");
    };
    std::vector<std::string> parts;
    std::string condition;
    for (u64 count = adds_values ? random.between(1, 2) : 1; count > 0; --count) {
      std::vector<std::string> entries;
      entries.reserve(names.size());
      for (const std::string& heap : names) {
        entries.push_back(
            filled(pick({"{0}", "{0}", "{0}-{2}", "{0}-{3}", "{0}+{2}", "{1}", "{0}/{2}",
                         "{0}//{2}", "({0}+{1})/{3}", "{0}-{3}*{1}", "{0}-{3}^2", "{0}%({1}+1)",
                         "min({1},2*{3})", "if({1}>4,{0}-1,{3})"}),
                   heap));
      }
      const bool is_nim_heap = adds_values && random.between(0, 3) == 0;
      parts.push_back(is_nim_heap ? '*' + entries[0] : fmt::to_string(fmt::join(entries, ",")));
      condition += fmt::format("{}<{} && ", fmt::join(entries, "+"),
                               random.between(0, 9) == 0 ? "12" : total);
    }
    if (is_family) condition += filled("k>={2}-1 && k<={1}+{2} && ", "");
    if (condition.find('l') != std::string::npos) condition += "l<3 && ";
    condition += filled(pick({"{1}>=0", "{1}%3!={2}", "{1}>{2}", "gcd({1},{2}+1)==1"}), "");
    text += fmt::format(" ({} : {})", fmt::join(parts, "|"), condition);
  }
  return text;
}

// Plays a rule by the reference alone. It has no value for a position that leads to a cycle.
struct Player {
  reference::RuleGame game;
  std::map<Vec, std::optional<u32>> values{};

  std::optional<u32> value(const Vec& x) {
    const auto [place, is_new] = values.try_emplace(x);
    if (is_new) place->second = game.from_options(x, std::bind_front(&Player::value, this));
    return place->second;
  }
};

TEST(Rules, RandomRulesAgreeWithTheReference) {
  Random random;
  u64 cycles = 0;
  u64 tables = 0;
  for (u64 round = 0; round < rounds(150); ++round) {
    const std::size_t dimensions = random.between(1, 3);
    const std::string text = random_rule(random, dimensions, round % 3 == 0);
    SCOPED_TRACE(text);
    const PositionRule rule = parse_position_rule(text);
    const Play play{.grundy = rule.adds_values() || random.coin(),
                    .misere = !rule.adds_values() && random.coin()};
    Vec box(dimensions);
    for (i64& side : box)
      side = static_cast<i64>(random.between(1, std::array<u64, 3>{24, 7, 4}.at(dimensions - 1)));
    // No variable passes 14 + 12 here, whatever bound the evaluator finds.
    Player player{general::reference_game(rule, play, 26)};
    CellValues expected;
    for_each_cell(box, [&](const Vec& x) {
      if (const auto value = player.value(x)) expected.push_back(*value);
    });
    if (static_cast<double>(expected.size()) < volume(box)) {
      EXPECT_THROW(rule_table(text, {box.begin(), box.end()}, play), general::BadRule);
      ++cycles;
      continue;
    }
    ASSERT_EQ(rule_table(text, {box.begin(), box.end()}, play), expected);
    general::Evaluator search(rule, play, general::sparse_layout(box));
    ASSERT_EQ(search.table_cell(corner_of(box)), expected.back());
    ++tables;
  }
  EXPECT_GT(cycles, 0);
  EXPECT_GT(tables, cycles);
}

// The added condition always holds, but is not linear, so its family is listed member by member.
TEST(Rules, RunsOfALinearFamilyEqualItsMembers) {
  Random random;
  const auto pick = [&](const std::vector<std::string>& texts) {
    return texts[random.between(0, texts.size() - 1)];
  };
  u64 tables = 0;
  for (u64 round = 0; round < rounds(200); ++round) {
    const auto part = [&] {
      return pick({"x-k", "x-2k", "x-1-k*y", "max(x-3k,k-x)", "-(k-x)", "min(k,x-1)"}) + ',' +
             pick({"y", "y-k", "k", "y+k", "min(2k,y)", "max(y-k,1)", "3k-y"});
    };
    const std::string members = round % 4 == 0   ? part() + '|' + part()
                                : round % 4 == 1 ? part() + "|*(y-k)"
                                                 : part();
    const std::string condition =
        "1<=k<=x && " + pick({"k<=y", "2k>y", "y%2==0", "3k>=x-y", "k<min(y,5)+2", "y>1 && k*y<x"});
    const auto table = [&](const std::string& more) {
      const Play play{.grundy = round % 8 < 6, .misere = round % 4 == 3};
      try {
        return rule_table(fmt::format("(x,y) -> (x,y-1) ({} : {}{})", members, condition, more),
                          {12, 70}, play);
      } catch (const general::BadRule&) {
        return CellValues();
      }
    };
    ASSERT_EQ(table(""), table(" && k*k>0")) << members << " : " << condition;
    tables += table("").empty() ? 0U : 1U;
  }
  EXPECT_GT(tables, rounds(200) / 2);
}

TEST(Rules, TheReferenceFindsAPlantedFault) {
  const auto verify = [](const char* written, const char* played, Verify mode) {
    const PositionRule wrong = parse_position_rule(played);
    general::Evaluator evaluator(wrong, {.grundy = true},
                                 general::table_layout(wrong, {3000}, true));
    evaluator.fill({3000}, Deadline());
    return verify_cells(parse_position_rule(written), evaluator, {3000}, {.verify = mode});
  };
  const char* const rule = "n -> n-1, n/2, n/3";
  EXPECT_EQ(verify(rule, rule, Verify::kFull), 3000);
  // The first fault shows only in late cells, and the second in one cell.
  EXPECT_THROW(verify(rule, "n -> n-1, n/2, (n/3 : n<1500)", Verify::kSample), Mismatch);
  EXPECT_THROW(verify(rule, "n -> n-1, n/2, n/3, (*k : n==2003 && 0<=k<4)", Verify::kFull),
               Mismatch);
  EXPECT_THROW(verify("n -> (n-k : 2k<=n)", "n -> (n-k : 2k<n)", Verify::kSample), Mismatch);
}

}  // namespace
}  // namespace nimbit::test
