// Tables of any size from the command line: the methods, windows, marked values and budgets.
#include <gmock/gmock.h>

#include "tests/support/greys.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

const std::string kRegular = "nimbit table '(2,1) (1,3) (5,2) (0,3) (4,0)' ";
const std::string kIrregular = "nimbit table '(2,4) (3,0) (3,5) (4,1) (6,5)' ";

TEST(HugeTable, HasItsTotals) {
  const Shell shell;
  const Exit run = shell.run(kRegular + "--size 1e18 --grundy --summary");
  EXPECT_EQ(run.out,
            "cells 1000000000000000000000000000000000000\n"
            "p_positions 326388888888888888152777777777777787\n"
            "grundy sum 1277777777777777777138888888888888943\ngrundy max 5\n");
  EXPECT_THAT(run.err, testing::ContainsRegex("all [0-9]+ blocks verified; method blocks"));
  EXPECT_THAT(shell.out(kRegular + "--size 1e6 --summary --json --verify cross"),
              testing::ContainsRegex(R"("326388152787".*"method":"blocks")"));
  // With the moves 1 and 2, every third heap is a P-position.
  EXPECT_THAT(shell.out("nimbit table 1,2 --size 10^1000-1 --summary"),
              HasSubstr("p_positions " + std::string(1000, '3') + "\n"));
}

TEST(HugeTable, BothMethodsWriteTheSameBytes) {
  const Shell shell;
  for (const std::string options :
       {"--size 90x70", "--size 300 --grundy --misere", "--size 77 --format bfile",
        "--size 700x1003 --format npy --packed", "--size 60 --grundy --format npy",
        "--size 500 --grundy --format png", "--size 900 --window 5..800,70..99 --format positions",
        "--size 900 --window 5..800,70..99 --every 7 --grundy --format csv",
        "--size 4000 --grundy --line 3999,0:-2,1 --first", "--size 4000 --slice x=3333 --grundy",
        "--size 3000x2000 --every 3 --grundy --summary",
        "--size 99 --grundy --value 3 --format csv", "--size 999 --grundy --value 2 --summary",
        "--size 4x2 --grundy", "--size 1 --misere"}) {
    EXPECT_TRUE(shell.out(kRegular + options + " --method blocks") ==
                shell.out(kRegular + options + " --method fill"))
        << options;
  }
}

TEST(HugeTable, AWindowKeepsItsCoordinates) {
  const Shell shell;
  const std::string wythoff = "nimbit table wythoff --size 1e12 ";
  EXPECT_EQ(shell.out(wythoff + "--window 3..6,4..10 --format positions"), "3 5\n4 7\n6 10\n");
  EXPECT_EQ(shell.out(wythoff + "--window 2..3,3..5 --grundy"), " 5  3  4\n 6  2  0\n");
  EXPECT_EQ(shell.out(wythoff + "--window 1..3,3..5 --grundy --every 2 --format csv"),
            "x,y,grundy\n1,3,4\n1,5,3\n3,3,6\n3,5,0\n");
  EXPECT_EQ(shell.out(wythoff + "--window 2..3,3..5 --grundy --format bfile"), "0 5\n1 6\n2 3\n");
  EXPECT_EQ(shell.out(wythoff + "--window 3..6,4..10 --summary"), "cells 28\np_positions 3\n");
  EXPECT_EQ(shell.out(wythoff + "--window 1..3,1..9 --line 1,2:1,1 --grundy"), "0 0\n1 5\n2 2\n");
  const std::string thirds = "nimbit table 1,2 --size 1e30 --grundy ";
  EXPECT_EQ(shell.out(thirds + "--window 2^64-1..2^64"),
            "18446744073709551615 0\n18446744073709551616 1\n");
  EXPECT_EQ(shell.out(thirds + "--window 100..200 --records"), "100 1\n101 2\n");
  EXPECT_EQ(shell.out(thirds + "--window 1..1e29 --every 5e28"),
            "1 1\n50000000000000000000000000001 0\n");
  shell.expect_failure(thirds + "--window 0..99 --every 2 --format bfile", 2, "gaps");
}

TEST(HugeTable, MarksAValue) {
  const Shell shell;
  const std::string wythoff = "nimbit table wythoff --size 4x6 --grundy --value ";
  EXPECT_EQ(shell.out(wythoff + "5 --format positions"), "0 5\n1 4\n2 3\n3 2\n");
  EXPECT_EQ(shell.out(wythoff + "6 --summary"), "cells 24\nwith_value 1\n");
  EXPECT_EQ(shell.out(wythoff + "2^40 --summary"), "cells 24\nwith_value 0\n");
  EXPECT_EQ(shell.out("nimbit table 1,2 --size 3 --grundy --value 1 --format csv"),
            "x,grundy_is_1\n0,0\n1,1\n2,0\n");
  EXPECT_EQ(shell.out("nimbit table 1,2 --size 3e20 --grundy --value 2 --summary"),
            "cells 300000000000000000000\nwith_value 100000000000000000000\n");
  shell.expect_failure("nimbit table 1,2 --size 3 --value 1", 2, "--grundy");
}

// The sectors of this game have the densities 3/11, 9/35 and 3/11.
TEST(HugeTable, APictureShowsItsSectors) {
  const Shell shell;
  for (const std::string size : {"1e18", "10^1000", "2e5 --method blocks", "4e4 --method fill"}) {
    const Greys picture =
        read_png(shell.out("nimbit table '(1,5) (5,1) (6,6)' --format png --size " + size));
    ASSERT_GE(picture.width, 4000);
    const auto grey = [&](unsigned x, unsigned y) {
      int sum = 0;
      for (unsigned i = 0; i < 10'000; ++i) sum += picture.at(x + i / 100, y + i % 100);
      return sum / 10'000;
    };
    EXPECT_NEAR(grey(3500, 500), grey(500, 3500), 3) << size;
    EXPECT_GT(grey(3000, 3000), grey(3500, 500) + (size[0] == '1' ? 120 : 15)) << size;
  }
}

// Half of the cells are P-positions, in runs of 8192 or of 5000.
TEST(HugeTable, ALongPeriodIsAnEvenGrey) {
  const Shell shell;
  for (const std::string job :
       {"'(8192,1)' --size 1e9 --line 0,0:1,1", "'(5000,0) (0,1)' --size 1e10x1"}) {
    const Greys picture = read_png(shell.out("nimbit table --format png " + job));
    // The last pixel ends within a period.
    for (unsigned x = 0; x + 1 < picture.width; ++x) ASSERT_NEAR(picture.at(x, 0), 128, 8) << job;
  }
}

TEST(HugeTable, AnIrregularGameIsFilledOrUndecided) {
  const Shell shell;
  EXPECT_THAT(shell.run(kIrregular + "--size 1e5 --summary").err, HasSubstr("method fill"));
  EXPECT_THAT(shell.run(kRegular + "--size 300 --summary --backend reference").err,
              HasSubstr("method fill"));
  const std::string briefly = " --summary --budget 0.3 --backend cpu -o totals";
  shell.expect_failure(kIrregular + "--size 1e18" + briefly, 4,
                       "undecided: the time allowed ran out when");
  shell.expect_failure(kIrregular + "--size 1e9" + briefly, 4, "a fill would take");
  shell.expect_failure(kIrregular + "--size 1e18 --method blocks" + briefly, 4, "reached the size");
  EXPECT_EQ(shell.out("ls"), "");
  shell.expect_failure("nimbit table wythoff --size 1e8" + briefly, 4,
                       "of 10000000000000000 cells");
  EXPECT_EQ(shell.out("ls"), "totals.nimbit-checkpoint\ntotals.nimbit-partial\n");
}

TEST(HugeTable, WhatCannotBeDoneIsRefused) {
  const Shell shell;
  shell.expect_failure(kRegular + "--size 1e18", 2, "2^60 cells");
  shell.expect_failure(kRegular + "--size 1e18 --summary --method fill", 2, "2^60 cells");
  shell.expect_failure(kRegular + "--size 10^1000+1 --summary", 2, "the limit is 10^1000");
  shell.expect_failure(kRegular + "--size 9 --method blocks --backend reference", 2, "no blocks");
  shell.expect_failure(kRegular + "--size 9 --method quick", 2, "auto, blocks, fill");
  shell.expect_failure(kRegular + "--size 9 --budget 0", 2, "--budget");
  shell.expect_failure("nimbit table wythoff --size 9 --method blocks", 2,
                       "3 heaps and 4096 moves");
  shell.expect_failure("nimbit table wythoff --size 1e18 --summary", 2, "2^60 cells");
  shell.expect_failure("touch t; " + kIrregular + "--size 1e18 --summary -o t", 2, "--force");
}

TEST(HugeTable, SolvesAnyPosition) {
  const Shell shell;
  const std::string solve = "nimbit solve '(2,1) (1,3) (5,2) (0,3) (4,0)' --json ";
  EXPECT_THAT(shell.out(solve + "1e100,1e100"), HasSubstr(R"("outcome":"P","grundy":"0")"));
  const Exit run = shell.run(solve + "1e18,6e17");
  EXPECT_THAT(run.out, HasSubstr(R"("outcome":"N","grundy":"3")"));
  EXPECT_THAT(run.err, HasSubstr("by equal blocks"));
  for (const std::string game : {"'(9,0) (18,1)'", "'(18,2) (19,0)'"})
    EXPECT_THAT(shell.out("nimbit solve --json " + game + " 1e18,1e18"),
                HasSubstr(R"("outcome":"P")"));
  shell.expect_verdict("nimbit solve '(2,4) (3,0) (3,5) (4,1) (6,5)' 1e18,1e18 --budget 2", 4,
                       "undecided");
}

}  // namespace
}  // namespace nimbit::test
