// nimbit period
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(PeriodCommand, SaysWhatWasProved) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit period 2,5,7 --grundy"),
              StartsWith("period 22\npreperiod 0\nproved for the Grundy values"));
  EXPECT_THAT(shell.out("nimbit period 1,2 --misere"), HasSubstr("misere outcomes"));
  EXPECT_EQ(shell.out("nimbit period 1,2 -o p.json && cat p.json"),
            R"({"period":"3","preperiod":"0","proved":true,"saltus":"0"})"
            "\n");
}

TEST(PeriodCommand, LongMoves) {
  const Shell shell;
  // One move k gives k P-positions and k N-positions in turn; {1, 2k} has period 2k + 1.
  EXPECT_THAT(shell.out("nimbit period 2^64-1"), StartsWith("period 36893488147419103230\n"));
  EXPECT_THAT(shell.out("nimbit period 1,1e7"), StartsWith("period 10000001\n"));
  shell.expect_failure("nimbit period 1,1e18", 2, "of memory");
}

TEST(PeriodCommand, WithoutAProofItIsUndecided) {
  const Exit outcome = Shell().run("nimbit period 5000,20000,60001,80001 --budget 0.05 --json");
  EXPECT_EQ(outcome.code, 4);
  EXPECT_THAT(outcome.out, StartsWith(R"({"period":null,"preperiod":null,"proved":false,)"));
}

TEST(PeriodCommand, Refusals) {
  const Shell shell;
  shell.expect_failure("nimbit period '(1,2)'", 2, "one heap");
  shell.expect_failure("nimbit period 1,2 --budget soon", 2, "seconds");
  shell.expect_failure("nimbit period 1,2 --format csv", 2, "text or JSON");
}

}  // namespace
}  // namespace nimbit::test
