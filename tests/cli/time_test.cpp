// Budgets, signals and estimates. Each job here would run for minutes or for ever if it did not
// heed them, so no test has to look at a clock.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

TEST(Budget, EndsEvenAStepThatCannotBeInterrupted) {
  const Shell shell;
  static_cast<void>(shell.out(
      "seq 1 3 3000000 >moves; for i in $(seq 32768); do echo $((2 * i + 40)),$((i % 79 - "
      "39)); done >rules"));
  for (const std::string job :
       {"strategy '(2000,0) (0,2000)'", "strategy 8e6", "solve 1,2 2^268435455+2",
        "period @moves --grundy", "strategy @rules", "solve @rules 1e9,1e9",
        "congruent @rules 1e9,0 1e9,1"}) {
    shell.expect_verdict("nimbit " + job + " --budget 0.01", 4, "undecided: ");
  }
  EXPECT_EQ(
      shell.run("nimbit solve 1,2 2^268435455+2 --budget 0.01 --json -o a.json; cat a.json*").out,
      "{\"outcome\":null,\"grundy\":null,\"after\":null}\n");
}

// One orbit of the sweep takes a minute, and the census has games that take seconds.
TEST(Signals, DoNotWaitForALongChunk) {
  for (const std::string job : {"sweep 2^40-300..2^40 --stat sum --format csv --threads 1",
                                "census --largest 60000 --moves 4 --grundy --summary"}) {
    const Shell shell;
    const Exit outcome = shell.run(until("nimbit " + job + " -o out", "out.nimbit-partial") +
                                   "kill -INT $!; wait $!");
    EXPECT_EQ(outcome.code, 130);
    EXPECT_THAT(outcome.err, HasSubstr("stopping"));
    EXPECT_THAT(outcome.err, HasSubstr("the same command"));
  }
}

// One band of this table would take minutes.
TEST(Signals, DoNotWaitForALongBand) {
  const Shell shell;
  const Exit outcome =
      shell.run(until("nimbit table '(0,1) (0,3)' --size 1e5x1e11 --summary --method fill "
                      "--backend cpu -o out",
                      "out.nimbit-partial") +
                "kill -TERM $!; wait $!");
  EXPECT_EQ(outcome.code, 143);
  EXPECT_THAT(outcome.err, HasSubstr("before it could save"));
  EXPECT_THAT(shell.names(), testing::IsEmpty());
}

TEST(Progress, ALogGetsAnEstimateThatKnowsWhatLongOrbitsCost) {
  const Shell shell;
  EXPECT_THAT(
      shell.out(
          "touch log; nimbit sweep 1e12 --stat sum --summary --backend cpu 2>log & "
          "until grep -q left log; do kill -0 $! || exit 9; sleep 0.05; done; kill $!; cat log"),
      HasSubstr("years left"));
}

TEST(WythoffTerms, TakeLinearTime) {
  const Shell shell;
  // The 10^7-th multiple of the golden ratio 1.61803398874989...
  EXPECT_EQ(shell.out("nimbit bfile A000201 --terms 1e7 | tail -n 1"), "10000000 16180339\n");
  EXPECT_EQ(shell.out("nimbit bfile A002251 --terms 900 --verify full | awk '$2 < 900'"),
            shell.out("nimbit table wythoff --size 900 --format positions"));
  EXPECT_EQ(shell.out("nimbit bfile A001950 --upto 10"), "1 2\n2 5\n3 7\n4 10\n");
}

TEST(Verification, CoversAUsualBfileInFull) {
  const Shell shell;
  for (const std::string job :
       {"bfile A137604 --terms 10000", "bfile A137605 --terms 10000", "bfile A001122 --terms 1000",
        "bfile A014586 --terms 10000", "bfile A030193 --terms 1000", "bfile A004481 --terms 10000",
        "bfile A002188 --terms 10000", "bfile A036554 --terms 10000",
        "sweep 1e4 --stat order --format bfile", "table squares --size 1e5"}) {
    EXPECT_THAT(shell.run("nimbit " + job).err,
                testing::ContainsRegex("all [0-9]+ [a-z ]+ verified"))
        << job;
  }
}

}  // namespace
}  // namespace nimbit::test
