// nimbit solve, strategy and congruent, and heap and lattice games in the other commands.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(SolveCommand, AnswersForPositionsOfAnySize) {
  const Shell shell;
  // The Grundy values of 2,5,7 have period 22, 10^100 is 12 modulo 22, and g(12) = 1 (A266756).
  EXPECT_EQ(shell.out("nimbit solve 2,5,7 10^100"),
            "outcome N\ngrundy 1\nafter " + std::string(99, '9') + "8\n");
  EXPECT_THAT(shell.out("nimbit solve kayles 3 --json"),
              StartsWith(R"({"outcome":"N","grundy":"3","after":["1","1"])"));
  EXPECT_THAT(shell.out("nimbit solve wythoff 3,5 --json"),
              StartsWith(R"({"outcome":"P","grundy":"0","after":null)"));
  EXPECT_THAT(shell.out("nimbit solve wythoff 4,5 --misere --json"),
              StartsWith(R"({"outcome":"N","grundy":null,"after":[["0","1"]])"));
  // Of the Fibonacci numbers, (F(2n), F(2n+1)) is a P-position, like (3,5). Here n = 50.
  EXPECT_THAT(shell.out("nimbit solve wythoff 354224848179261915075,573147844013817084101"),
              StartsWith("outcome P"));
  EXPECT_THAT(shell.out("nimbit solve wythoff 354224848179261915075,573147844013817084102"),
              StartsWith("outcome N"));
  EXPECT_THAT(shell.out("nimbit solve '(1,1)' 10^50+1,10^60 10^70,10^70"),
              StartsWith("outcome N\ngrundy 1\n"));
  EXPECT_THAT(shell.out("nimbit solve '(1,0) (0,1) (-1,1)' 10^40+1,0 --misere"),
              StartsWith("outcome P"));
  // By XOR, two equal heaps would cancel.
  EXPECT_THAT(shell.out("nimbit solve 1 1 1 --misere"), StartsWith("outcome N"));
  EXPECT_THAT(shell.out("nimbit solve kayles 16 --max-heap 16"),
              StartsWith("outcome N\ngrundy 1\n"));
}

TEST(SolveCommand, AHeapOfAMillionDigits) {
  const Shell shell;
  // 10^n ends in n binary zeros, and with an odd number of them it is a P-position.
  write_file(shell.path("heap"),
             "\xEF\xBB\xBF"
             "1" +
                 std::string(999'999, '0') + "\r\n");
  EXPECT_EQ(shell.out("nimbit solve mark:2 @heap"), "outcome P\ngrundy 0\nafter none\n");
  EXPECT_TRUE(shell.out("nimbit solve mark:2 10^1000000 | tail -n 1") ==
              "after 5" + std::string(999'999, '0') + '\n');
}

TEST(SolveCommand, SaysWhenNothingCanServe) {
  const Shell shell;
  for (const std::string job :
       {"squares 10^30", "grundy 10^12", "mark:2 10^30 10^20 --misere", "wythoff 10^9,10^9 5,5",
        "octal:0.6 10^30 --budget 0.2", "fink 10^9,10^9,1 --budget 0.3"}) {
    const Exit outcome = shell.run("nimbit solve " + job);
    EXPECT_EQ(outcome.code, 4) << job;
    EXPECT_THAT(outcome.out, StartsWith("undecided"));
  }
}

TEST(OtherGames, BadInputIsRefused) {
  const Shell shell;
  for (const auto& [arguments, reason] :
       {std::pair{"solve 1,2 3,4", "2 entries"},
        {"solve 1,2 2^1-4", "negative"},
        {"solve mark:1 5", "too small"},
        {"solve mark:2 10^1e12", "far too large"},
        {"congruent kayles 5 6", "--max-heap"},
        {"solve kayles 6 --max-heap 5", "larger than"},
        {"solve kayles 1 --max-heap 17", "limit is 16"},
        {"solve 1,2 5 --max-heap 3", "heap games"},
        {"solve '(1,0) (0,1)' 0,0 --defeated 0,0", "is defeated"},
        {"table octal:0.8 --size 9", "0 to 7"},
        {"table '(1,-1) (-1,1)' --size 9", "need not end"},
        {"table '(1,0)' --size 9 --defeated '(1,0)'", "not closed"},
        {"table '(1,-1) (0,1)' --size 1e7", "of memory"},
        {"table kayles --max-heap 9 --size 2", "at most 8"},
        {"period fink", "strategy"},
        {"star '(1,-1)' --size 9", "negative"},
        {"strategy wythoff", "infinitely"},
        {"strategy kayles", "--max-heap"}}) {
    shell.expect_failure(std::string("nimbit ") + arguments, 2, reason);
  }
}

TEST(OtherGames, TablesAndPeriods) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit period kayles --grundy --json"),
              StartsWith(R"({"period":"12","preperiod":"71","proved":true)"));
  const Exit open = shell.run("nimbit period grundy --budget 0.1");
  EXPECT_EQ(open.code, 4);
  EXPECT_THAT(open.out, testing::ContainsRegex("first [0-9]+ heaps"));
  // Fink's (6i,6j,1) is a P-position if i and j share no binary digit.
  EXPECT_EQ(shell.out("nimbit table fink --size 20x24x2 --slice z=1 --every 6"),
            "1 1 1 1\n1 0 1 0\n1 1 0 0\n1 0 0 0\n");
  EXPECT_EQ(shell.out("nimbit table 1,2 --size 1e7 --every 3 --summary"),
            "cells 3333334\np_positions 3333334\n");
  write_file(shell.path("rules.csv"), "\xEF\xBB\xBFx;y\r\n1;0\r\n\r\n0;1\r\n\u22121;1\r\n");
  const std::string nim = "1 0 1\n0 0 0\n1 0 1\n";
  EXPECT_EQ(shell.out("nimbit table @rules.csv --size 3"), nim);
  EXPECT_EQ(shell.out("cat rules.csv | nimbit table @/dev/stdin --size 3"), nim);
  EXPECT_EQ(shell.out("nimbit table octal:0.33 --max-heap 2 --size 3"), nim);
  for (const std::string game :
       {"mark:3 --misere", "grundy --grundy", "@rules.csv --defeated 0,0"}) {
    EXPECT_THAT(
        shell.out(fmt::format(
            "nimbit table {0} --size 300 -o t.npy --force && nimbit check t.npy --game {0}", game)),
        StartsWith("ok"));
  }
}

TEST(StrategyCommand, PrintsWhatItProvedAndSavesACertificate) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit strategy '(1,0) (0,1) (-1,1)' --misere -o c.json"),
              testing::EndsWith("quotient_order 6\np_classes 2\ngenerating_function x1/(1-x1^2) + "
                                "x2^2/((1-x1^2)*(1-x2^2))\n"
                                "stratum {(1,0)} + N{(2,0)}\nstratum {(0,2)} + N{(2,0) (0,2)}\n"));
  EXPECT_THAT(shell.out("nimbit check c.json"), StartsWith("ok"));
  EXPECT_THAT(shell.out(R"(sed '1s/^/\xef\xbb\xbf/; s/$/\r/; s/":/" : /' c.json | nimbit check -)"),
              StartsWith("ok"));
  EXPECT_THAT(shell.out("grep -v 'checksum\\|generating\\|quotient' c.json | nimbit check -"),
              StartsWith("ok"));
  for (const auto& [edit, reason] : {std::pair{R"(s/"cells":"N/"cells":"P/)", "is false"},
                                     {"s/x2^2/x2^4/", "generating_function"},
                                     {R"(s/order": "6/order": "5/)", "quotient_order"},
                                     {R"(s/"misere":true/"misere":false/)", "is false"},
                                     {R"(s/\["-1","1"\],//)", "is false"},
                                     {R"(s/"periods":\["2"/"periods":["4"/)", "does not suit"},
                                     {R"(s/sum": "./sum": "x/)", "checksum"},
                                     {"$d", "damaged"}}) {
    const Exit outcome = shell.run(std::string("sed '") + edit + "' c.json | nimbit check -");
    EXPECT_EQ(outcome.code, 1) << edit;
    EXPECT_THAT(outcome.out, HasSubstr(reason)) << edit;
  }
  shell.expect_verdict(R"(sed 's/"version": 4/"version": 1/' c.json | nimbit check -)", 1,
                       "checksum");
  shell.expect_verdict(R"(sed 's/"version": 4/"version": 0/' c.json | nimbit check -)", 1,
                       "impossible version");
  shell.expect_failure(R"(sed 's/"version": 4/"version": 5/' c.json | nimbit check -)", 2,
                       "upgrade");
  EXPECT_THAT(shell.out("nimbit strategy '(1,1,1)' --json"),
              HasSubstr(R"("generating_function":null,"method":"polyhedral")"));
  EXPECT_THAT(shell.out("nimbit strategy '(1,1,1)'"), HasSubstr("piece (0,0,0) + (2,2,2)*y"));
}

TEST(StrategyCommand, FinksGameIsUndecided) {
  const Shell shell;
  const Exit outcome = shell.run("nimbit strategy fink --budget 2 --json -o c.json");
  EXPECT_EQ(outcome.code, 4);
  EXPECT_THAT(outcome.out, StartsWith(R"({"proved":false)"));
  EXPECT_THAT(shell.names(), testing::IsEmpty());
}

TEST(CongruentCommand, YesWithAProofOrNoWithAWitness) {
  const Shell shell;
  const std::string nim = "nimbit congruent '(1,0) (0,1) (-1,1)' --json ";
  EXPECT_THAT(shell.out(nim + "0,0 0,2"), StartsWith(R"({"congruent":true,"witness":null)"));
  EXPECT_THAT(shell.out(nim + "0,0 0,2 --misere"),
              StartsWith(R"({"congruent":false,"witness":["0","0"])"));
  EXPECT_THAT(shell.out(nim + "0,1 10^30,10^40+1 --misere"), StartsWith(R"({"congruent":true)"));
  EXPECT_THAT(shell.out("nimbit congruent '(1,1)' 10^30,0 10^30+2,0"),
              HasSubstr("witness (0,1000000000000000000000000000001)"));
  EXPECT_THAT(shell.out("nimbit congruent fink 0,0,0 6,6,0"), StartsWith("congruent no"));
  EXPECT_EQ(shell.run("nimbit congruent fink 10^12,0,0 0,10^12,0 --budget 0.3").code, 4);
}

}  // namespace
}  // namespace nimbit::test
