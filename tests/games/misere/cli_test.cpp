#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Quotient, SaysWhetherItHoldsForAllHeaps) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit quotient kayles --max-heap 1000"),
              AllOf(StartsWith("proved for all heaps"), HasSubstr("\norder 40\n"),
                    HasSubstr("\nperiod 12\n")));
  EXPECT_THAT(shell.out("nimbit quotient kayles --max-heap 5 --json"),
              AllOf(HasSubstr(R"("order":"12","p_classes":"3")"),
                    HasSubstr(R"("period":null,"preperiod":null,"proved":false)")));
  for (const char* options : {"", " --max-heap 34"}) {
    const Exit partial = shell.run(
        std::string("nimbit quotient dawson-kayles --budget 0.5 --force -o part.json") + options);
    EXPECT_EQ(partial.code, 4);
    EXPECT_THAT(partial.out, AllOf(StartsWith("partial: "), HasSubstr("\npresentation <a")));
    EXPECT_THAT(shell.out("nimbit check part.json"), HasSubstr("heaps of up to"));
  }
  shell.expect_failure("nimbit quotient wythoff", 2, "one heap");
}

TEST(Quotient, HasACertificateThatIsRefusedOnceAltered) {
  const Shell shell;
  for (const std::string game : {"octal:0.123", "1,3,1100", "grundy --max-heap 13",
                                 "squares --max-heap 9", "mark:2 --max-heap 8"})
    EXPECT_THAT(shell.out("nimbit quotient " + game + " -o - | nimbit check -"), StartsWith("ok: "))
        << game;
  static_cast<void>(
      shell.out("nimbit quotient octal:0.123 -o whole.json && nimbit quotient octal:0.123 "
                "--max-heap 21 -o part.json"));
  // Without its checksum, a file is refused only for what it says.
  const std::string altered = " | sed '/checksum/d' | nimbit check -";
  EXPECT_EQ(shell.run("cat whole.json" + altered).code, 0);
  for (const std::string change :
       {R"(s/"NP/"NN/ whole.json)", "s/0.123/0.133/ whole.json", "s/a^2=1/a^2=a/ whole.json",
        R"(/period/s/5/4/ whole.json)", "s/false/true/ part.json",
        R"(/strategy/s/"1"/"70000"/ whole.json)"}) {
    const std::size_t space = change.find(' ');
    EXPECT_EQ(
        shell.run("sed '" + change.substr(0, space) + "'" + change.substr(space) + altered).code, 1)
        << change;
  }
}

TEST(MisereSums, OfAnySizeAreSolvedAndCompared) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit solve kayles 20 --misere"), "outcome P\nafter none\n");
  EXPECT_EQ(shell.out("nimbit solve kayles $(nimbit solve kayles 10^40 10^30+2 7 --misere | sed -n "
                      "'s/^after //p') --misere"),
            "outcome P\nafter none\n");
  EXPECT_THAT(shell.run("nimbit solve 2,5,7 10^30 10^20 --misere").err, HasSubstr("quotient"));
  EXPECT_THAT(shell.run("nimbit solve dawson-kayles 36 --misere --budget 600").err,
              HasSubstr("smaller sums"));
  EXPECT_EQ(shell.run("nimbit solve dawson-kayles 10^9 --misere --budget 0.3").code, 4);
  // In Dawson's Kayles, heaps 2 and 22 are alike until heap 25 may be added.
  EXPECT_THAT(shell.out("nimbit congruent dawson-kayles 2 22 --misere"),
              AllOf(StartsWith("congruent no"), HasSubstr("25")));
  EXPECT_THAT(shell.out("nimbit congruent kayles 1,1,100 10^20 --misere"),
              StartsWith("congruent yes"));
}

// The values of Kayles are those in the tests of Aaron Siegel's CGSuite.
TEST(MisereHeaps, HaveTheirValuesAndGenera) {
  const Shell shell;
  const std::string values = "1 0 2 3 0 1 3 2 1 0 2 4 0 1 2 5 1 6 3 2 0\n";
  for (const char* options : {"", " --verify full", " --backend reference"})
    EXPECT_EQ(shell.out(std::string("nimbit table kayles --size 21 --grundy --misere") + options +
                        " | cut -d' ' -f2 | xargs"),
              values);
  EXPECT_EQ(shell.out("nimbit table kayles --size 12 --genus | sed -n '1,3p;6p;12p'"),
            "0 0^120\n1 1^031\n2 2^20\n5 4^146\n11 6^46\n");
  EXPECT_EQ(shell.out("nimbit table k --size 99 --window 11..11 --genus --format csv"),
            "x,genus\n11,11^(11)9\n");
  EXPECT_EQ(shell.out("nimbit table kayles --size 1e7 --misere --format positions | xargs"),
            "1 4 9 12 20\n");
  EXPECT_THAT(shell.out("nimbit table kayles --size 40 --misere --grundy | nimbit check - --game "
                        "kayles --misere --grundy"),
              StartsWith("ok"));
  shell.expect_failure("nimbit table kayles --size 1000 --genus", 2, "limit");
  shell.expect_failure("nimbit table kayles --size 9 --genus --summary", 2, "--genus");
  shell.expect_failure("nimbit period kayles --misere", 2, "quotient");
}

// With the moves 1 and 2, the class of a heap depends only on its size modulo 3.
TEST(Quotient, HasTheLeastPreperiod) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit quotient 1,2 -o c.json"), HasSubstr("period 3\npreperiod 0\n"));
  shell.expect_verdict("nimbit check c.json", 0, "holds for all sums");
}

// The game 0.26 has an infinite quotient. No budget is so short that nothing has been proved.
TEST(Quotient, IsNeverOnlyUndecided) {
  const Shell shell;
  for (const std::string budget : {"1e-9", "0.3"})
    shell.expect_verdict("nimbit quotient octal:0.26 --budget " + budget, 4, "\npresentation <");
}

// The quotient of Grundy's game does not get this far, and would take all of its time trying.
TEST(MisereOutcomes, ComeFromTheSearchWhereThatIsQuicker) {
  const Shell shell;
  const std::string table = "nimbit table grundy --misere --size 41 --format positions";
  const Exit outcomes = shell.run(table + " --budget 20");
  EXPECT_EQ(outcomes.out, shell.out(table + " --grundy --value 0"));
  EXPECT_THAT(outcomes.err, HasSubstr("by a search"));
  EXPECT_THAT(shell.run("nimbit solve grundy 40 --misere --budget 1e9").err,
              HasSubstr("by a search"));
}

TEST(MisereOutcomes, ComeFromTheQuotientWhereThatIsQuicker) {
  const Shell shell;
  EXPECT_THAT(shell.run("nimbit solve kayles 150 --misere --budget 1e9").err,
              HasSubstr("by the misere quotient"));
  // The P-positions of the moves 1 and 2 in misere play are the heaps 1 modulo 3.
  shell.expect_verdict("nimbit solve 1,2 300000 300001 --misere --budget 1e9", 0, "outcome P");
}

TEST(Genera, AreCrossCheckedByASecondSearch) {
  const Shell shell;
  for (const std::string job :
       {"--size 30 --genus", "--size 30 --grundy --misere", "--size 999 --misere"}) {
    const Exit crossed = shell.run("nimbit table kayles --verify cross " + job);
    EXPECT_EQ(crossed.out, shell.out("nimbit table kayles " + job));
    EXPECT_THAT(crossed.err, HasSubstr("cross-checked with a second search"));
  }
}

TEST(Genera, KeepTheirRowsWhenTheBudgetEnds) {
  const Shell shell;
  const std::string job = "nimbit table kayles --size 100 --genus --budget 0.1 -o x";
  shell.expect_failure(job, 4, "time allowed ran out");
  EXPECT_THAT(shell.run(job).err, HasSubstr("resuming"));
  EXPECT_EQ(shell.out("head -n 6 x.nimbit-partial"),
            "0 0^120\n1 1^031\n2 2^20\n3 3^31\n4 1^031\n5 4^146\n");
}

}  // namespace
}  // namespace nimbit::test
