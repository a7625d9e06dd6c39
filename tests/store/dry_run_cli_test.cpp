// --dry-run, and the progress that a checkpoint carries. No test looks at the estimate of the time.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

double field(const std::string& estimate, const std::string& key) {
  return std::stod(estimate.substr(estimate.find(key + ' ') + key.size()));
}

TEST(DryRun, OfAShortJobEstimatesItsOutputAndWritesNothing) {
  for (const std::string job :
       {"orders 999 --where index==2", "census --largest 5", "bfile A086018 --terms 4",
        "table wythoff --size 30 --format npy", "star 4,9 --size 72 --format bfile"}) {
    const Shell shell;
    const std::string estimate = shell.out("nimbit " + job + " --dry-run -o f");
    EXPECT_THAT(estimate, testing::MatchesRegex("seconds [0-9.]+\nmemory_bytes [1-9][0-9]+\n"
                                                "output_bytes [0-9]+\ndone 0\n"));
    const double bytes = std::stod(shell.out("nimbit " + job + " | wc -c"));
    EXPECT_NEAR(field(estimate, "output_bytes") / bytes, 1, 0.2) << job;
    EXPECT_THAT(shell.names(), testing::IsEmpty());
  }
  EXPECT_THAT(Shell().out("nimbit sweep 9 --dry-run --json"),
              HasSubstr(R"("output_bytes":36,"done":0})"));
}

TEST(DryRun, RefusesWhatTheJobWould) {
  const Shell shell;
  write_file(shell.path("f"), "mine");
  shell.expect_failure("nimbit sweep 9 --dry-run -o f", 2, "exists");
  shell.expect_failure("nimbit sweep 9 --dry-run -o no/f", 2, "cannot write to");
  shell.expect_failure("nimbit sweep 9 --dry-run --where perod", 2, "perod");
  shell.expect_failure("nimbit star 4,9 --dry-run", 2, "for a box");
  EXPECT_EQ(shell.out("nimbit sweep 9 --dry-run -o f --force >/dev/null; cat f*"), "mine");
}

// There are 37607912018 primes up to 10^12 (OEIS A006880), and nine in ten have 12 digits.
TEST(DryRun, ExtrapolatesTheOutputOfALongJob) {
  const double bytes =
      field(Shell().out("nimbit orders 1e12 --primes --stat prime --dry-run"), "output_bytes");
  EXPECT_NEAR(bytes / (37607912018.0 * 15), 1, 0.3);
}

TEST(DryRun, KnowsWhatACheckpointHolds) {
  const Shell shell;
  const std::string job =
      "nimbit sweep 2e5 --format bfile --backend reference --checkpoint-every 1e-6 -o f";
  shell.expect_failure("ulimit -f 300; " + job, 3, "too large");
  const std::string files = shell.out("cksum f*");
  const double rows = std::stod(shell.out("wc -l <f.nimbit-partial"));
  EXPECT_NEAR(field(shell.out("nimbit sweep 2e5 --format bfile -o f --dry-run"), "done"),
              rows / 2e5, 0.01);
  shell.expect_failure("nimbit sweep 3e5 -o f --dry-run", 2, "another job");
  EXPECT_EQ(shell.out("cksum f*"), files);
  EXPECT_THAT(
      shell.out("for o in --quiet --dry-run; do nimbit sweep 9 --shard 1/2 -o part $o; done"),
      HasSubstr("done 1\n"));
}

// The only Wieferich primes below 10^15 are 1093 and 3511.
TEST(Progress, GoesOnAfterAResumeAndASignalGivesTheBound) {
  const Shell shell;
  const std::string job =
      "nimbit orders 1e15 --primes --where 'powmod(2,N-1,N^2)==1' --checkpoint-every 0.01 -o f";
  const std::string first =
      shell.run(until(job, "f.nimbit-checkpoint") + "kill -INT $!; wait $!").err;
  EXPECT_THAT(first, ContainsRegex("the same command resumes; it was at N = [0-9]+, 2 rows\n"));
  const std::string second = shell
                                 .run(job +
                                      " 2>log & until grep -qs resuming log; do sleep 0.01; done; "
                                      "kill -INT $!; wait $!; cat log >&2")
                                 .err;
  const auto bound = [](const std::string& said) {
    return std::stoull(said.substr(said.rfind("N = ") + 4));
  };
  EXPECT_THAT(second, HasSubstr(", 2 rows\n"));
  EXPECT_GE(bound(second), bound(first));
}

}  // namespace
}  // namespace nimbit::test
