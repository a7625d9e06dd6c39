// An output file is what it claims to be, and making one destroys no other work.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kEndlessSweep =
    "nimbit sweep 1e13 --full --summary --backend cpu -o out --checkpoint-every 0.01";

void leave_a_checkpoint(const Shell& shell) {
  static_cast<void>(
      shell.run(until(kEndlessSweep, "out.nimbit-checkpoint") + "kill -TERM $!; wait"));
}

TEST(Output, MessagesNeverLandInAFileThatTookAClosedStream) {
  const Shell shell;
  const std::string job = "nimbit star 4,9 --size 6 --misere --format npy";
  for (const std::string closed : {"2>&-", ">&-", ">&- 2>&-", "<&- 2>&-"})
    EXPECT_EQ(shell.run(fmt::format("{0} -o s --force {1} && {0} | cmp - s", job, closed)).code, 0);
  shell.expect_failure("nimbit sweep 9 >&-", 3, "standard output");
}

TEST(Output, AnExtensionThatWouldMisleadIsRefused) {
  const Shell shell;
  shell.expect_failure("nimbit star 4,9 --size 9 -o w.jpg", 2, "writes no .jpg");
  shell.expect_failure("nimbit strategy 1,2 -o w.svg", 2, "cannot be svg");
  EXPECT_THAT(shell.names(), testing::IsEmpty());
  static_cast<void>(shell.warned("nimbit sweep 9 -o rows.gz", "will not be a .gz file"));
  static_cast<void>(
      shell.warned("nimbit sweep 9 -o rows.png --format csv", "will not be a .png file"));
}

TEST(Output, ADashIsStandardOutput) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit sweep 2 -o -"), "1 1\n2 1\n");
  shell.expect_verdict("nimbit strategy 1,2 -o - | nimbit check -", 0, "holds for all");
  EXPECT_THAT(shell.names(), testing::IsEmpty());
}

TEST(Output, AReplacedFileKeepsItsPermissions) {
  const Shell shell;
  for (const std::string job : {"sweep 9", "orbit 9"}) {
    for (const std::string mode : {"600", "444", "664"}) {
      EXPECT_EQ(shell.out(fmt::format("touch f; chmod {} f; nimbit {} -o f --force; stat -c %a f",
                                      mode, job)),
                mode + "\n");
    }
  }
}

TEST(Output, ANameThatClaimsAnotherSequenceGetsAWarning) {
  const Shell shell;
  for (const std::string job :
       {"sweep 1e3 --stat coaches --format bfile -o b135303.txt",
        "bfile A137605 --terms 99 -o b137604.txt", "table squares --size 99 -o b014586.txt"}) {
    static_cast<void>(shell.warned("nimbit " + job, "the data is not that sequence"));
  }
  for (const std::string job :
       {"sweep 1e3 --stat steps -o b137605.txt", "bfile A137604 --terms 9 -o b137604.txt",
        "table squares --size 99 --grundy -o b014586.txt", "sweep 99 -o A137605.png"}) {
    EXPECT_EQ(shell.run("nimbit " + job + " --force --quiet").err, "") << job;
  }
}

TEST(Output, AShardSaysHowItWasVerified) {
  const Shell shell;
  const std::string job = "nimbit census --largest 18 -o 'p{shard}' ";
  static_cast<void>(shell.out(job + "--shard 1/2 --verify off"));
  static_cast<void>(shell.warned(job + "--shard 1/2 --verify cross", "had only --verify off"));
  // The second is begun with a cross-check, and finished with samples.
  EXPECT_EQ(
      shell.run("ulimit -f 500; " + job + "--shard 2/2 --verify cross --checkpoint-every 1e-6")
          .code,
      3);
  static_cast<void>(shell.out(job + "--shard 2/2"));
  static_cast<void>(shell.warned(job + "--shard 2/2 --verify cross", "had only --verify sample"));
  EXPECT_TRUE(shell.warned("nimbit merge p1 p2", "1 had only --verify off") ==
              shell.out("nimbit census --largest 18"));
  EXPECT_EQ(shell.run(job + "--shard 1/2 --force --quiet && nimbit merge p1 p2 --quiet").err, "");
}

TEST(OtherWork, IsLeftAsItWasByARefusal) {
  const Shell shell;
  leave_a_checkpoint(shell);
  const std::string before = shell.out("cksum out*");
  for (const std::string job : {"sweep 2^63", "sweep 2^63 --shard 1/2", "bfile A105874 --upto 4",
                                "table '(1e7,1e7)' --size 1e9 --summary", "solve 1,2 x"}) {
    EXPECT_EQ(shell.run("nimbit " + job + " -o out --force").code, 2) << job;
    EXPECT_EQ(shell.out("cksum out*"), before) << job;
  }
}

TEST(OtherWork, KeepsItsNameFromAJobWithoutCheckpoints) {
  const Shell shell;
  leave_a_checkpoint(shell);
  for (const std::string job : {"orbit 9", "table squares --size 99", "strategy 1,2"})
    shell.expect_failure("nimbit " + job + " -o out", 2, "checkpoint of another job");
  EXPECT_EQ(shell.out("nimbit orbit 2 -o out --force; cat out*"), "2\n1\n");
}

TEST(OtherWork, IsWaitedForUnderSlurmWhereItsLockMayOutliveIt) {
  const Shell shell;
  EXPECT_EQ(
      shell.out(
          "touch log; flock out.nimbit-partial sh -c 'touch held; until grep -q waiting log; do "
          "sleep 0.05; done' & "
          "until test -e held; do sleep 0.01; done; "
          "SLURM_RESTART_COUNT=1 nimbit sweep 2 -o out 2>log || echo waiting >log; wait; cat out"),
      "1 1\n2 1\n");
}

// The game keeps 10^9 cells, or 119 MiB, and there is no room for a copy of them.
TEST(Memory, ACheckpointIsStreamedAndCountedInTheEstimate) {
  const Shell shell;
  const std::string job = "nimbit table 1,1e9 --size 1e12 --summary --threads 1 -o a";
  shell.expect_failure("ulimit -d 100000; " + job, 2, "of memory");
  const Exit stopped = shell.run("ulimit -d 200000; " +
                                 until(job + " --checkpoint-every 0.3", "a.nimbit-checkpoint") +
                                 "until (($(stat -c %s a.nimbit-checkpoint) > 125000000)); do "
                                 "kill -0 $! || exit 9; sleep 0.02; "
                                 "done; kill -INT $!; wait $!");
  EXPECT_EQ(stopped.code, 130) << stopped.err;
  EXPECT_THAT(stopped.err, HasSubstr("stopped and saved"));
  const Exit resumed =
      shell.run("ulimit -d 200000; before=$(stat -c %i a.nimbit-checkpoint); " + job +
                " --checkpoint-every 0.01 & "
                "while [[ $(stat -c %i a.nimbit-checkpoint) == $before ]]; do kill -0 $! || exit "
                "9; sleep 0.02; done; kill -INT $!; wait $!");
  EXPECT_EQ(resumed.code, 130) << resumed.err;
  EXPECT_THAT(resumed.err, HasSubstr("resuming"));
}

TEST(Memory, ThatRunsOutInGmpIsAnErrorLikeAnyOther) {
  const Shell shell;
  const Exit outcome = shell.run("ulimit -d 60000; nimbit solve 1,2 2^268435455+1 -o ans.txt");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("out of memory"));
  EXPECT_THAT(shell.names(), ElementsAre());
}

}  // namespace
}  // namespace nimbit::test
