// --header says how a b-file was made, and check runs the job that it names.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Header, HoldsACommandThatGivesTheSameTermsAndThatCheckRuns) {
  for (const std::string job :
       {"orders 1e4 --base -3 --primes --where 'index == 2 && N/2 > 9' --stat N --offset -2",
        "sweep 5..90 --format bfile", "sweep 1e3 --stat coaches --histogram --offset 1",
        "census 'a,b' --for a=2..3,b=a+1..9 --offset 0", "orbit 361 --format bfile",
        "table '(2,1) (1,3)' --size 9 --misere --format bfile",
        "table kayles --size 90 --window 7..80 --grundy", "star 4,9 --size 72 --format bfile"}) {
    SCOPED_TRACE(job);
    const Shell shell;
    const std::string terms = shell.out("nimbit " + job);
    EXPECT_EQ(shell.out("nimbit " + job + " --header -o f; grep -v '^#' f"), terms);
    EXPECT_EQ(shell.out("source <(sed -n 's/^# Command: //p' f) | grep -v '^#'"), terms);
    const auto count = std::ranges::count(terms, '\n');
    EXPECT_THAT(shell.out("sed -n 3p f"), HasSubstr(fmt::format("; {} rows; ", count)));
    shell.expect_verdict("nimbit check f", 0, fmt::format("all {} terms", count));
    shell.expect_verdict("sed '$s/$/7/' f | nimbit check -", 1, "in the job in its header");
  }
}

TEST(Header, TheFileMayEndEarlyButNotLate) {
  const Shell shell;
  static_cast<void>(shell.out("nimbit sweep 9 --format bfile --header >f"));
  EXPECT_THAT(shell.run("nimbit check f").err, testing::Not(HasSubstr("written")));
  shell.expect_verdict("head -n -2 f | nimbit check -", 0, "all 7 terms");
  shell.expect_verdict("head -n -2 f | nimbit check - --quiet", 0, "which has more terms");
  shell.expect_verdict("{ cat f; echo 10 9; } | nimbit check -", 1,
                       "a(10) is 9, and should be absent");
  shell.expect_verdict("sed 4d f | nimbit check -", 1, "--partial allows a late start");
  shell.expect_verdict("sed 4d f | nimbit check - --partial", 0, "all 8 terms");
}

TEST(Header, IsOnlyData) {
  const Shell shell;
  write_file(shell.path("moves"), "1\n2\n");
  for (const std::string command :
       {"sweep 9 -o made", "sweep 9 --output=made", "table @moves --size 9", "census games:moves",
        "table terms:moves --size 2", "merge moves", "check moves", "sweep 9; touch made"}) {
    write_file(shell.path("f"), "# Command: nimbit " + command + "\n1 1\n");
    shell.expect_failure("nimbit check f", 2, "line 1: check does not run this command");
  }
  EXPECT_THAT(shell.names(), testing::ElementsAre("f", "moves"));
  shell.expect_failure("nimbit sweep 9 --header", 2, "--header is for a b-file");
}

TEST(Header, AddsUpResumesAndShards) {
  const Shell shell;
  const std::string job = "nimbit sweep 3e5 --format bfile --verify full";
  const std::string saving = job + " --shard 1/2 -o p1 --checkpoint-every 1e-6";
  shell.expect_failure("ulimit -f 900; " + saving, 3, "too large");
  EXPECT_THAT(shell.run(saving).err, HasSubstr("resuming"));
  EXPECT_THAT(
      shell.out(
          job +
          " --shard 2/2 -o p2 --backend reference; nimbit merge p1 p2 --header -o f; head -n 4 f"),
      ContainsRegex(
          "# Command: nimbit sweep 3e5 --format bfile --stat period\n# Made by nimbit [0-9.]+; "
          "verification: full; n = 1..300000; 300000 rows; 300000 values verified; "
          "[0-9.]+ CPU seconds; back ends: cpu, reference *\n1 1\n"));
}

TEST(Header, NamesTheWeakestVerificationOfAllRuns) {
  const Shell shell;
  const std::string saving = "nimbit sweep 1e6 --offset 0 --header -o f --checkpoint-every 1e-6";
  shell.expect_failure("ulimit -f 5000; " + saving + " --verify off", 3, "too large");
  EXPECT_THAT(shell.out(saving + "; head -n 3 f"), HasSubstr("verification: off; n = 0..999999"));
}

}  // namespace
}  // namespace nimbit::test
