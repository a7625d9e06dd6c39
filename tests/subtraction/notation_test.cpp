// Numbers, ranges, sizes and games as users type them.
#include "host/subtraction/rules/notation.hpp"

#include <gmock/gmock.h>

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
      {"010", 10},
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
  for (const char* text : {"1,3,4", "{1, 3, 4}", "4 3 1 1", "(4),(1) (3)", " 2^2 , 3,1 "}) {
    EXPECT_EQ(parse_game(text).moves, (std::vector<Point>{{1}, {3}, {4}})) << text;
    EXPECT_EQ(parse_game(text).dimensions, 1);
  }
  for (const char* text : {"(2,1) (1,3)", "{(2,1), (1,3)}", "( 1 , 3 )(2,1)\n(1,3)"}) {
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
                   {"()", "empty entry"},
                   {"(1,2", "parentheses"},
                   {"1,2)", "parentheses"},
                   {"((1,2))", "parentheses"},
                   {"{1,2", "brace"},
                   {"2,1 1,3", "commas and spaces"},
                   {"(1,-1)", "negative"},
                   {"(1,1,1,1,1,1,1,1,1)", "limit is 8"},
                   {"k(k+1)", "multiply it out"},
                   {"square", "name one of"},
                   {"nim:9", "8"},
                   {"powers:1", "2"},
                   {"0k", "zero move"},
                   {"@no-such-file", "cannot read"},
                   {"(1 2)", "not a number"}});
}

TEST(Games, Boxes) {
  EXPECT_EQ(parse_box("7", 3), (std::vector<u64>{7, 7, 7}));
  EXPECT_EQ(parse_box("2^12x2e3", 2), (std::vector<u64>{4096, 2000}));
  expect_refusals([](const std::string& text) { parse_box(text, 2); },
                  {{"3x4x5", "3 dimensions"}, {"0x5", "too small"}, {"5x", "lacks a side"}});
}

}  // namespace
}  // namespace nimbit::test
