// Numbers, ranges, sizes and games as users type them.
#include "host/games/rules/notation.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit::test {
namespace {

template <class Parse>
void expect_refusals(Parse parse, const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { parse(entry.first); },
                testing::ThrowsMessage<Refusal>(testing::HasSubstr(entry.second)))
        << entry.first;
  }
}

TEST(Numbers, EveryFormIsExact) {
  const std::vector<std::pair<std::string, u64>> cases{
      {"1000000", 1'000'000},
      {"1e6", 1'000'000},
      {"2.5e9", 2'500'000'000},
      {"1_000_000", 1'000'000},
      {"10^12+10^6", 1'000'001'000'000},
      {"2^63-1", kMaxU64 / 2},
      {"2^64-1", kMaxU64},
      {" 3 * 2^4 ", 48},
      {"7//2+1/2+1/2", 4},
      {"2(3+1)", 8},
      {"2^3^2", 512},
      {"(2**10-1)/3%100", 41},
      {"1E+3", 1000},
      {"9.007199254740993e15", 9'007'199'254'740'993},
      {"10^30-10^30+7", 7}};
  for (const auto& [text, value] : cases) EXPECT_EQ(parse_number(text, "n"), value) << text;
}

TEST(Numbers, BadOnesAreRefused) {
  expect_refusals([](const std::string& text) { parse_number(text, "n"); },
                  {{"2^64", "too large"},
                   {"1e20", "too large"},
                   {"9^999999999999999999999", "too large"},
                   {"1e99999999999", "too large"},
                   {"-1", "too small"},
                   {"3-4", "too small"},
                   {"010", "leading zero"},
                   {"7/2", "//"},
                   {"1.5", "decimal point"},
                   {"1.000", "decimal point"},
                   {"1.25e1", "whole"},
                   {"", "not a number"},
                   {"1,000", "not a number"},
                   {"1 000", "not a number"},
                   {"0x10", "not a number"},
                   {"1e-3", "not a number"},
                   {"1__0", "not a number"},
                   {"2^", "not a number"}});
}

TEST(Numbers, Ranges) {
  const auto parse = [](const std::string& text) { return parse_range(text, "m", {1, 1000}); };
  EXPECT_EQ(parse("100").first, 1);
  EXPECT_EQ(parse("5..1e2").first, 5);
  EXPECT_EQ(parse("5..1e2").last, 100);
  expect_refusals(parse, {{"9..5", "reversed"},
                          {"..5", "lacks an end"},
                          {"5..", "lacks an end"},
                          {"0..5", "too small"},
                          {"1..1001", "limit is 1000"},
                          {"1...5", "not a number"}});
}

TEST(Games, OrderRepeatsAndSpellingDoNotMatter) {
  for (const char* text : {"1,3,4", "{1, 3, 4}", "4 3 1 1", "(4),(1) (3)", " 2^2 , 3,1 ",
                           "[1, 3, 4]", "S = \\{1,3,4\\}", "$\\{1,\u20093,4\\}$", "1,3..4",
                           "5\u22124 3 4", "(k : k<5, k!=2)", "(5-k : k<5 && k\u22603)"}) {
    EXPECT_EQ(parse_game(text).moves, (std::vector<Point>{{1}, {3}, {4}})) << text;
    EXPECT_EQ(parse_game(text).dimensions, 1);
  }
  for (const char* text : {"(2,1) (1,3)", "{(2,1), (1,3)}", "( 1 , 3 )(2,1)\n(1,3)",
                           "[(2,1),(1,3)]", "[[2, 1], [1, 3]]", "[2,1],[1,3]", "(k,l : 2k+l==5)"}) {
    EXPECT_EQ(parse_game(text).moves, (std::vector<Point>{{1, 3}, {2, 1}})) << text;
    EXPECT_EQ(parse_game(text).dimensions, 2);
  }
}

std::vector<u64> moves_below(const std::string& game, const std::vector<u64>& sizes) {
  return *list_moves(parse_game(game), sizes);
}

TEST(Games, FamiliesAndNames) {
  const std::vector<std::pair<std::string, std::vector<u64>>> cases{
      {"squares", {1, 4, 9, 16, 25}},
      {"k^2", {1, 4, 9, 16, 25}},
      {"Cubes", {1, 8, 27}},
      {"triangular", {1, 3, 6, 10, 15, 21, 28}},
      {"primes", {2, 3, 5, 7, 11, 13, 17, 19, 23, 29}},
      {"fibonacci", {1, 2, 3, 5, 8, 13, 21}},
      {"factorials", {1, 2, 6, 24}},
      {"powers:3", {1, 3, 9, 27}},
      {"7k + 1", {8, 15, 22, 29}},
      {"2*k^2+k, 5", {3, 5, 10, 21}},
      {"cubes 2 10k", {1, 2, 8, 10, 20, 27}}};
  for (const auto& [text, moves] : cases) {
    EXPECT_EQ(moves_below(text, {30}), moves) << text;
    EXPECT_FALSE(parse_game(text).finite()) << text;
  }
  // In a box of 3x3, the move (x,y) is the cell 3x + y.
  EXPECT_EQ(moves_below("wythoff", {3, 3}), (std::vector<u64>{1, 2, 3, 4, 6, 8}));
  EXPECT_EQ(moves_below("(k,0) (0,k) (k,k) (1,2)", {3, 3}),
            (std::vector<u64>{1, 2, 3, 4, 5, 6, 8}));
  EXPECT_EQ(moves_below("nim:3", {2, 2, 2}), (std::vector<u64>{1, 2, 4}));
  EXPECT_EQ(moves_below("k^40", {u64{1} << 60}), (std::vector<u64>{1, u64{1} << 40}));
}

TEST(Games, FamiliesHaveTheMovesThatALoopFinds) {
  using Member = std::optional<std::pair<i64, i64>>;
  const auto when = [](bool holds, i64 x, i64 y) { return holds ? Member({x, y}) : std::nullopt; };
  const std::vector<std::pair<std::string, std::function<Member(i64, i64, i64)>>> cases{
      {"(k,l : k<=l<2k+2)", [&](i64, i64 k, i64 l) { return when(k <= l && l < 2 * k + 2, k, l); }},
      {"(k-1,l*k : gcd(k,l)==1)",
       [&](i64, i64 k, i64 l) { return when(std::gcd(k, l) == 1, k - 1, l * k); }},
      {"(k,k-l : l<k || l==k && k%2==0)",
       [&](i64, i64 k, i64 l) { return when(l < k || (l == k && k % 2 == 0), k, k - l); }},
      {"(j+k,l : j*j+k*k==l*l)",
       [&](i64 j, i64 k, i64 l) { return when(j * j + k * k == l * l, j + k, l); }},
      {"(k*(k+1)/2,k%3)", [&](i64, i64 k, i64) { return when(true, k * (k + 1) / 2, k % 3); }},
      {"(max(k,l),abs(k-l))",
       [&](i64, i64 k, i64 l) { return when(true, std::max(k, l), std::abs(k - l)); }},
      {"(k^2-3k+3,0..1 : k!=5)",
       [&](i64, i64 k, i64 l) { return when(k != 5 && l <= 2, k * k - 3 * k + 3, l - 1); }},
      {"(k+1,l : 0<=k<=l)", [&](i64, i64 k, i64 l) { return when(k <= l, k, l - 1); }},
      {"(k,l : 0<=k<=l<2k+2)",
       [&](i64, i64 k, i64 l) { return when(1 < l && k <= l && l <= 2 * k, k - 1, l - 1); }},
      {"(k,l : l<=100/k)", [&](i64, i64 k, i64 l) { return when(k * l <= 100, k, l); }},
      {"(j+k,2l+j)", [&](i64 j, i64 k, i64 l) { return when(true, j + k, 2 * l + j); }},
      {"(2^k,2k-1)",
       [&](i64, i64 k, i64) { return when(k < 20, i64{1} << std::min<i64>(k, 20), 2 * k - 1); }}};
  constexpr i64 kRows = 37;
  constexpr i64 kColumns = 70;
  for (const auto& [text, member] : cases) {
    std::set<u64> cells;
    for (i64 n = 0; n < 80 * 80 * 80; ++n) {
      const Member move = member(1 + n / 6400, 1 + n / 80 % 80, 1 + n % 80);
      if (move && move->first < kRows && move->second < kColumns)
        cells.insert(static_cast<u64>(move->first * kColumns + move->second));
    }
    EXPECT_EQ(moves_below(text, {kRows, kColumns}), std::vector(cells.begin(), cells.end()))
        << text;
  }
  // The lower Wythoff sequence, A000201.
  EXPECT_EQ(moves_below("((k+isqrt(5k^2))//2)", {20}),
            (std::vector<u64>{1, 3, 4, 6, 8, 9, 11, 12, 14, 16, 17, 19}));
}

TEST(Games, AConditionThatBoundsAVariableSparesTheSearch) {
  // There are 10^12 pairs in the box, which would be refused.
  EXPECT_EQ(moves_below("(k,l : l==k*k)", {1'000'000, 1'000'000}).size(), 999);
  expect_refusals(
      [](const std::string& text) {
        moves_below(text, {1'000'000, 1'000'000});
      },
      {{"(k,l : gcd(k,l)==77)", "trials"}, {"(k,9-k)", "negative entry at k = 10"}});
}

TEST(Games, RepeatedMovesAreListedOnce) {
  // Every number from 7 on is 2k + 3l, and the 8 * 10^10 pairs would be refused.
  const std::vector<u64> sums = moves_below("2k+3l", {1'000'000});
  EXPECT_EQ(sums.size(), 1'000'000 - 6);
  EXPECT_EQ(sums[1], 7);
  // The products of two numbers above 1 are the numbers from 4 on, but for 9592 - 2 primes.
  EXPECT_EQ(moves_below("(k+1)*(l+1)", {100'000}).size(), 100'000 - 4 - 9590);
  EXPECT_EQ(moves_below("(2k+2l,k+l)", {2000, 1'000'000}).size(), 998);
}

TEST(Games, RaysStayRays) {
  for (const char* text : {"(k,0)", "(l,2l)", "(2k-1,0)", "(k,k : k!=2 && k!=3)", "(0,k : k>100)",
                           "(3*(k+1),1)", "(k,1 : k>=0)"})
    EXPECT_EQ(cut_to_box(parse_game(text), {1000, 1000}, {false, false}).rays.size(), 1) << text;
}

TEST(Games, BadOnesNameTheCause) {
  expect_refusals([](std::string_view text) { return parse_game(text); },
                  {{"0,1", "zero move"},
                   {"(1,2) (0,0)", "zero move"},
                   {"(1,2) (1,2,3)", "mixes dimensions"},
                   {"1 (1,2)", "mixes dimensions"},
                   {"", "empty"},
                   {"{ }", "empty"},
                   {"1,,2", "empty entry"},
                   {"1,2,", "empty entry"},
                   {"(1,)", "empty entry"},
                   {"(1,2", "lacks a closing )"},
                   {"1,2)", "cannot go on with ')'"},
                   {"((1,2))", "cannot go on"},
                   {"{1,2", "lacks a closing }"},
                   {"2,1 1,3", "commas and spaces"},
                   {"(1,-1)", "negative"},
                   {"(1,1,1,1,1,1,1,1,1)", "limit is 8"},
                   {"k(k+1)", "k*(k+1)"},
                   {"k-1", "zero move at k = 1"},
                   {"(k%3+1)", "no bound on k"},
                   {"(k : l>0)", "no bound on l"},
                   {"(i,j,k,l)", "limit is 3"},
                   {"(k : k<0)", "no move"},
                   {"(k : )", "condition"},
                   {"1..2^40", "limit of 2^20"},
                   {"(0..1,0..1)", "zero move"},
                   {"5..3", "reversed"},
                   {"square", "name one of"},
                   {"nim:9", "8"},
                   {"powers:1", "2"},
                   {"0k", "zero move"},
                   {"@no-such-file", "cannot read"},
                   {"(1 2)", "cannot go on"},
                   {"(k : k>=0)", "zero move at k = 0"},
                   {"(k+5 : -3<=k<=3)", "below 0"},
                   {"(1..k)", "variable in a range"},
                   {"primes : k<9", "takes none"},
                   {"2*squares", "stand alone"},
                   {"nim", "lacks a number"}});
}

TEST(Games, Boxes) {
  EXPECT_EQ(parse_box("7", 3), (std::vector<u64>{7, 7, 7}));
  EXPECT_EQ(parse_box("2^12x2e3", 2), (std::vector<u64>{4096, 2000}));
  expect_refusals([](const std::string& text) { parse_box(text, 2); },
                  {{"3x4x5", "3 dimensions"}, {"0x5", "too small"}, {"5x", "lacks a side"}});
}

}  // namespace
}  // namespace nimbit::test
