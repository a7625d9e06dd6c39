// nimbit table for infinite move sets, and the parts of a table that can be asked for.
#include <gmock/gmock.h>

#include "tests/support/greys.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

// The totals are those of the loops in bench/plain_games.cpp.
TEST(Games, TotalsOfLargeTables) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit table squares --size 2^26 --summary"), HasSubstr(" 262950\n"));
  EXPECT_THAT(shell.out("nimbit table squares --size 2^21 --grundy --summary"),
              HasSubstr("sum 153347199\n"));
  EXPECT_THAT(shell.out("nimbit table wythoff --size 8000 --grundy --summary"),
              HasSubstr("sum 320021184301\n"));
}

// David Eppstein, "Faster evaluation of subtraction games" (2018).
TEST(Games, SubtractASquareAsFarAsPublished) {
  const Shell shell;
  EXPECT_THAT(
      shell.out("ulimit -d 2000000; nimbit table squares --size 2^30 --summary --threads 2"),
      HasSubstr("p_positions 1816355\n"));
  EXPECT_THAT(shell.out("nimbit table squares --size 2^24 --grundy --summary"),
              HasSubstr("max 450\n"));
}

TEST(Games, NimIsExclusiveOr) {
  const Shell shell;
  std::string expected;
  for (int x = 0; x < 20; ++x) {
    for (int y = 0; y < 30; ++y) {
      for (int z = 0; z < 40; ++z) expected += std::to_string(x ^ y ^ z) + "\n";
    }
  }
  EXPECT_TRUE(shell.out("nimbit table nim:3 --size 20x30x40 --grundy | cut -d ' ' -f 4") ==
              expected);
}

TEST(Games, PositionsCanBeReadBackAsMoves) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit table wythoff --size 40 --format positions -o p.txt && "
                      "nimbit table @p.txt --size 40 --format positions | tail -n +2"),
            shell.out("nimbit star wythoff --size 40 --steps 2 --format positions"));
}

TEST(Games, NoPeriodIsClaimedForMovesThatHaveNone) {
  const Exit outcome = Shell().run("nimbit period k^2+1 --json");
  EXPECT_EQ(outcome.code, 4);
  EXPECT_THAT(outcome.out, HasSubstr(R"("period":null,"preperiod":null,"proved":false)"));
}

TEST(Views, LinesAndSlices) {
  const Shell shell;
  const std::string nim = "nimbit table nim:2 --grundy ";
  EXPECT_EQ(shell.out(nim + "--size 4 --line 1,0:0,1"), "0 1\n1 0\n2 3\n3 2\n");
  EXPECT_EQ(shell.out(nim + "--size 9x4 --line 2,0:2,1"), "0 2\n1 5\n2 4\n3 11\n");
  EXPECT_EQ(shell.out(nim + "--size 9 --line 2,0:-1,1"), "0 2\n1 0\n2 2\n");
  EXPECT_EQ(shell.out("nimbit table nim:3 --size 3 --grundy --slice y=1"), "1 0 3\n0 1 2\n3 2 1\n");
  EXPECT_EQ(shell.out("nimbit table nim:3 --size 64 --slice z=5 --summary"),
            "cells 4096\np_positions 64\n");
}

TEST(Views, ALineOfATableThatIsNeverStored) {
  EXPECT_EQ(
      Shell().out("ulimit -d 250000; nimbit table '(1,0) (0,1) (0,2)' --size 60000 --threads 2 "
                  "--line 0,0:1,1 --summary"),
      "cells 60000\np_positions 20000\n");
}

TEST(Views, RecordsAndFirstValues) {
  const Shell shell;
  // A297963
  EXPECT_EQ(shell.out("nimbit table squares --size 80 --grundy --first"),
            "0 0\n1 1\n4 2\n25 3\n28 4\n29 5\n75 6\n");
  EXPECT_EQ(shell.out("nimbit table nim:2 --size 4 --grundy --line 1,0:0,1 --records"),
            "0 1\n2 3\n");
  for (const auto& [option, filter] : {std::pair{"--records", "$2 > best {best = $2; print}"},
                                       std::pair{"--first", "!seen[$2]++"}}) {
    EXPECT_EQ(shell.out(std::string("nimbit sweep 2..3e5 --stat coaches --threads 5 ") + option),
              shell.out(std::string("nimbit sweep 2..3e5 --stat coaches | awk '") + filter + "'"));
  }
}

TEST(Views, AWindowZooms) {
  const Greys picture = read_png(
      Shell().out("nimbit table wythoff --size 1e4 --window 1000..1003,1618..1621 --format png"));
  ASSERT_EQ(picture.width, 1024);
  // The P-positions there are floor(n phi), floor(n phi^2) for n = 619.
  for (unsigned x = 0; x < 4; ++x) {
    for (unsigned y = 0; y < 4; ++y)
      EXPECT_EQ(picture.at(256 * x, 256 * y), x == 1 && y == 2 ? 0 : 255);
  }
}

TEST(Views, SparsePositionsStayVisibleWhenScaledDown) {
  const Greys picture = read_png(Shell().out("nimbit table nim:2 --size 16384 --format png"));
  ASSERT_EQ(picture.width, 4096);
  EXPECT_EQ(picture.at(2000, 2000), 0);
  EXPECT_EQ(picture.at(2000, 2003), 0);
  EXPECT_EQ(picture.at(2000, 2100), 255);
}

TEST(Views, BadOnesAreRefused) {
  const Shell shell;
  for (const auto& [arguments, reason] : std::vector<std::pair<std::string, std::string>>{
           {"wythoff --size 9 --line 9,0:1,1", "9"},
           {"wythoff --size 9 --line 0,0:0,0", "--line"},
           {"wythoff --size 9 --line 0:1", "--line"},
           {"wythoff --size 9 --first", "--line"},
           {"wythoff --size 9 --window 0..3 --format png", "--window"},
           {"nim:3 --size 9 --slice w=1", "--slice"},
           {"nim:3 --size 9 --format png", "--slice"},
           {"squares --size 9 --first --records", "one of them"},
           {"squares --size 9 --first --format npy", "gaps"},
           {"squares --size 1e15 --summary", "of memory"},
           {"primes --size 1e15 --summary", "of memory"},
           {"wythoff --size 1e6 --grundy --summary", "of memory"}}) {
    shell.expect_failure("nimbit table " + arguments, 2, reason);
  }
}

}  // namespace
}  // namespace nimbit::test
