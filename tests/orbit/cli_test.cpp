// nimbit orbit and nimbit sweep. Large totals are those of PARI/GP (bench/orbits.gp).
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;
using testing::StartsWith;

TEST(Orbit, EndsAtItsFirstOne) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit orbit 6"), "6\n3\n4\n2\n1\n");
  EXPECT_EQ(shell.out("nimbit orbit 1"), "1\n");
  EXPECT_EQ(shell.out("nimbit orbit 2 --format csv"), "n,term\n0,2\n1,1\n");
  EXPECT_EQ(shell.out("nimbit orbit 2^63 | wc -l"), "64\n");
  EXPECT_EQ(shell.out("nimbit orbit 3 -o o.json && cat o.json"), "{\"orbit\":[\"3\",\"1\"]}\n");
  // The orbit of 500002 is full, and spans several pieces of work.
  EXPECT_EQ(shell.out("nimbit orbit 500002 --threads 3 | sort -u | wc -l"), "500001\n");
}

TEST(Sweep, TheFirstValuesOfEveryStatistic) {
  for (const std::string backend : {"cpu", "reference"}) {
    EXPECT_EQ(
        Shell().out("nimbit sweep 6 --stat steps,period,order,coaches,sum,go,term:2 --backend " +
                    backend),
        "1 0 1 1 0 1 1 0\n2 1 1 2 1 2 2 1\n3 1 2 4 1 3 6 2\n"
        "4 2 3 3 1 6 24 1\n5 2 3 6 1 7 70 1\n6 4 5 10 1 15 180 4\n");
  }
}

TEST(Sweep, FullAloneListsOnlyM) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit sweep 10 --full"), "1\n2\n3\n4\n6\n7\n10\n");
  EXPECT_EQ(shell.out("nimbit sweep 4..7 --full --stat order --format csv"),
            "m,order\n4,3\n6,10\n7,12\n");
  EXPECT_EQ(shell.out("nimbit sweep 569705352862367745..569705352862367745 --full"), "");
}

TEST(Sweep, LargeTotals) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit sweep 1e9 --full --summary"), "count 55096150\n");
  EXPECT_THAT(shell.out("nimbit sweep 2..1e8 --summary"),
              HasSubstr("period sum 1086562467910304\n"));
  EXPECT_THAT(shell.out("nimbit sweep 10^12..10^12+999999 --summary"),
              HasSubstr("sum 161583491895719437\n"));
  EXPECT_THAT(shell.out("nimbit sweep 1e5 --stat sum --summary"),
              HasSubstr("sum 49565640193296\n"));
}

TEST(Sweep, ValuesPastSixtyFourBits) {
  // 2m - 1 is prime and 8k + 3, and the orbit is full, so go = m * 2 * m(m - 1)/2.
  EXPECT_EQ(Shell().out("nimbit sweep 5000070..5000070 --full --stat go"),
            "5000070 125005225072800338100\n");
}

TEST(Sweep, JsonHoldsStringsAndKeepsTheRunOutOfFiles) {
  const Shell shell;
  const std::string data = R"({"count":"6","steps":{"sum":"10","max":"4","argmax":"6"})";
  EXPECT_THAT(shell.out("nimbit sweep 6 --stat steps --summary --json"),
              StartsWith(data + R"(,"run":{"backend":"cpu")"));
  EXPECT_EQ(shell.out("nimbit sweep 6 --stat steps --summary -o s.json && cat s.json"),
            data + "}\n");
  EXPECT_THAT(shell.out("nimbit sweep 5..5 --full --stat sum --summary --json"),
              HasSubstr(R"("max":null)"));
}

TEST(Sweep, ArgmaxIsTheFirstPlace) {
  EXPECT_THAT(Shell().out("nimbit sweep 4..5 --summary"), HasSubstr("period argmax 4\n"));
}

TEST(Sweep, TheClosingLineGoesToStandardError) {
  const Shell shell;
  EXPECT_THAT(shell.run("nimbit sweep 100 --verify full").err,
              MatchesRegex("nimbit: cpu .* all 100 values of m verified; 100 rows written\n"));
  EXPECT_THAT(shell.run("nimbit sweep 100 --verify off").err, HasSubstr("not verified"));
  EXPECT_THAT(shell.run("nimbit sweep 100 --verify cross").err, HasSubstr("cross-checked"));
  EXPECT_EQ(shell.run("nimbit sweep 100 --quiet").err, "");
}

}  // namespace
}  // namespace nimbit::test
