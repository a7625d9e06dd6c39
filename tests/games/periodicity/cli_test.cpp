// The commands for eventually periodic sets, against known values and against fills.
#include <gmock/gmock.h>

#include "tests/games/periodicity/plain.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

TEST(PeriodicCommands, ACensusHasTheKnownStepsOfAllSetsUpToTen) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit census --largest 1..10 --misere --stat star_steps --histogram "
                      "--where star_proved | tr ' \\n' ': '"),
            "1:34 2:136 3:14 4:423 5:152 6:100 7:69 8:25 9:41 10:9 11:7 12:5 13:4 14:1 16:1 17:2 ");
  const Exit boxed = shell.run(
      "nimbit census a,5,7 --for a=2..2 --misere --stat star_steps,star_proved --size 2000");
  EXPECT_EQ(boxed.out, "2,5,7 11 0\n");
  EXPECT_THAT(boxed.err, HasSubstr("for this box only"));
  EXPECT_EQ(shell.out("nimbit census '(k : k!=2 && k!=8 && k!=a)' --for a=10..10 --grundy "
                      "--stat preperiod,period,saltus | cut -d ' ' -f 2-"),
            "0 24 8\n");
  // A game without a proof has only zeros, whichever game had its place before.
  EXPECT_EQ(shell.out("nimbit census 'a,b,c*k+d' --for a=1..4,b=a+1..6,c=2..6,d=0..5 --grundy "
                      "--where period==0 --stat preperiod+saltus | cut -d ' ' -f 2 | uniq"),
            "0\n");
  shell.expect_failure("nimbit census a*k^2 --for a=1..2 --stat star_steps", 2, "--size");
}

TEST(PeriodicCommands, ACensusHidesNeitherASaltusNorAMissingProof) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit census '(k : k!=2 && k!=a)' --for a=3..3 --grundy"),
              testing::EndsWith(" 4 0 2\n"));
  const std::string census = "nimbit census a --for a=10^8..10^8 --misere --stat star_steps";
  shell.expect_failure(census, 4, "star_proved");
  EXPECT_EQ(shell.out(census + ",star_proved"), "100000000 0 0\n");
}

TEST(PeriodicCommands, ANumberOfStepsIsReportedAndSavedAsItIs) {
  const Shell shell;
  shell.expect_verdict("nimbit star 2,3 --steps 3", 0, "steps 2\nproved true");
  shell.expect_verdict("nimbit star 4,9 --misere --steps 2 -o a.json", 0, "steps 2\nproved false");
  shell.expect_verdict("nimbit check a.json", 0, "up to step 2");
  EXPECT_LT(shell.run("nimbit star 2,5,7 --misere --window 0..9 --all-steps").err.size(), 5000);
  shell.expect_verdict("nimbit strategy \"$(seq -s, 101 4 399),2k+1000\" --summary", 0, "...");
}

TEST(PeriodicCommands, WhatIsNotProvedIsUndecided) {
  const Shell shell;
  // The iterates of this game outgrow every table that a proof may have.
  const std::string star = "nimbit star 1000,4000,12001,16001 --budget 0.05 ";
  shell.expect_verdict(star + "-o part.json", 4, "step 0 preperiod 16002 period 1");
  shell.expect_verdict("nimbit check part.json", 0, "up to step 0");
  shell.expect_verdict(star + "--json", 4, R"("proved":false)");
  shell.expect_verdict("nimbit star '(9999,0) (0,9999)' --misere --limit --json", 4,
                       R"({"proved":false,"thresholds":null)");
  shell.expect_verdict("nimbit period 2,3,3k+4 --grundy", 4, "some values stay");
  shell.expect_verdict("nimbit period squares", 4, "eventually periodic");
}

TEST(PeriodicCommands, OptionsThatNeedABox) {
  const Shell shell;
  for (const std::string job :
       {"squares", "wythoff --misere", "nim:4 --misere --limit", "2,5 -o steps.pdf",
        "2,5 --format grid", "2,5 --packed", "2,5 --axes", "2,5 --window 0..9 --json"})
    shell.expect_failure("nimbit star " + job, 2, "--size");
  shell.expect_failure("nimbit star 2 --misere --limit --size 1e18 -o x.png", 2, "--window");
}

TEST(PeriodicCommands, WindowsOfProvedSetsEqualThoseOfABox) {
  const Shell shell;
  for (const std::string job :
       {"4,9 --misere --all-steps --window 30..200", "2,5,7 --steps 9 --window 7..300",
        "1,3 --steps 7 --all-steps --window 0..9",
        "'(4,0) (0,3)' --misere --limit --window 20..90,3..170",
        "'(2,0,0) (0,1,1)' --misere --limit --window 5..30,0..9,11..20"}) {
    const std::string star = "nimbit star " + job + " --format csv";
    EXPECT_EQ(shell.out(star), shell.out(star + " --size 301 --verify cross")) << job;
  }
  const std::string limit = "nimbit star '(4,0) (0,3)' --misere --limit --size 700x900";
  EXPECT_THAT(shell.run(limit).err, HasSubstr("method period"));
  EXPECT_EQ(shell.out(limit), shell.out(limit + " --verify cross"));
  // The limit of Nim has the positions with an odd sum.
  EXPECT_THAT(shell.out("nimbit star nim:3 --misere --limit --size 1e10 --json"),
              HasSubstr(R"("moves":"500000000000000000000000000000")"));
  EXPECT_THAT(shell.out("nimbit star 2k-1 --misere --limit --size 1e30"),
              HasSubstr("reflexive true"));
}

TEST(PeriodicCommands, TablesByAPeriodEqualFills) {
  const Shell shell;
  std::mt19937 random(8);
  const std::array views{"", "--window 39000..39999", "--every 7", "--line 39990:-13",
                         "--window 11..39999 --every 97"};
  const std::array forms{"",
                         "--grundy",
                         "--grundy --summary",
                         "--summary",
                         "--grundy --format npy",
                         "--grundy --value 2 --summary",
                         "--grundy --value 9000 --format csv"};
  int by_period = 0;
  for (std::size_t round = 0; round < views.size() * forms.size(); ++round) {
    const std::string table =
        fmt::format("nimbit table '{}' --size 40000 {} {} {}", random_periodic_game(random),
                    views.at(round % views.size()), forms.at(round % forms.size()),
                    round % 2 == 0 ? "" : "--misere");
    const Exit found = shell.run(table);
    by_period += found.err.find("method period") != std::string::npos ? 1 : 0;
    EXPECT_TRUE(found.out == shell.out(table + " --method fill")) << table;
  }
  EXPECT_GT(by_period, 20);
}

// With the even moves, the heap n has the Grundy value n // 2.
TEST(PeriodicCommands, HeapsOfAnySize) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit table 2k --size 1e20 --grundy --window 10^19-1..10^19 --format csv"),
            "x,grundy\n9999999999999999999,4999999999999999999\n"
            "10000000000000000000,5000000000000000000\n");
  EXPECT_THAT(shell.out("nimbit table 2k --size 2e20 --grundy --summary"),
              HasSubstr("9999999999999999999900000000000000000000"));
  shell.expect_failure("nimbit table 2k --size 1e20 --grundy --every 1e19 --format npy", 2, "2^32");
  EXPECT_EQ(shell.out("nimbit solve 2k 10^30+1 6"),
            "outcome N\ngrundy 500000000000000000000000000003\nafter 7 6\n");
}

// With the reference as the back end, `solve` reads a table.
TEST(PeriodicCommands, SolutionsEqualThoseOfTables) {
  const Shell shell;
  std::mt19937 random(9);
  for (int round = 0; round < 24; ++round) {
    const std::string solve =
        fmt::format("nimbit solve '{}' {} {}", random_periodic_game(random), random() % 900,
                    round % 3 == 0 ? "--misere" : std::to_string(random() % 900));
    EXPECT_EQ(shell.out(solve + " --verify off"), shell.out(solve + " --backend reference"))
        << solve;
  }
}

// The P-positions of the odd moves are the even heaps.
TEST(PeriodicCommands, AStrategyHasACertificate) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit strategy 2k-1 -o odd.json"), HasSubstr("1/(1-x1^2)"));
  shell.expect_verdict("nimbit check odd.json", 0, "all heaps of 2k-1");
  for (const std::string damage :
       {R"(s/"PN"/"NP"/)", R"(s/"PN"/"NN"/)", R"(s/"01"/"10"/)", "s/false/true/"}) {
    shell.expect_verdict("grep -v -e checksum -e stratif -e generating odd.json | sed '" + damage +
                             "' >bad.json; nimbit check bad.json",
                         1, "wrong");
  }
}

}  // namespace
}  // namespace nimbit::test
