// --shard and merge.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

std::string run_shards(const std::string& job, int count, const std::string& stem = "part") {
  return fmt::format(
      "for i in $(seq {1}); do nimbit {0} --shard $i/{1} -o '{2}{{shard}}' --quiet || exit; done; ",
      job, count, stem);
}

TEST(Shards, MergeIntoTheBytesOfOneRun) {
  for (const std::string job : {"sweep 5..3000 --stat period,go,term:3",
                                "sweep 3000 --full --format csv",
                                "sweep 3",
                                "sweep 3000 --stat steps --format bfile",
                                "sweep 1e5 --stat coaches --first --format csv",
                                "sweep 1e4 --stat sum --records",
                                "sweep 1e4 --stat go,coaches --summary",
                                "sweep 1e5 --full --stat order --summary --json",
                                "sweep 8..8 --full --stat order --summary",
                                "sweep 2^63-40..2^63 --summary",
                                "census --largest 1..11",
                                "census --largest 2 --summary",
                                "census --largest 3..40 --moves 3 --grundy --format csv",
                                "census --largest 1..14 --records --format csv",
                                "census --largest 13 --misere --summary --json",
                                "bfile A002326 --terms 999",
                                "bfile A137604 --terms 999",
                                "bfile A001122 --upto 1e5",
                                "bfile A105874 --upto 9",
                                "bfile A002230 --upto 1e6",
                                "bfile A139099 --upto 3000 --format data",
                                "bfile A137607 --terms 500",
                                "bfile A127537 --terms 30",
                                "bfile A086018 --terms 6",
                                "bfile A389690 --terms 9 --format data",
                                "bfile A389689 --terms 9 --format gp",
                                "bfile A030193 --upto 999"}) {
    SCOPED_TRACE(job);
    const Shell shell;
    for (const int count : {1, 11}) {
      EXPECT_EQ(shell
                    .run(run_shards(job, count) + "nimbit merge part* -o merged && nimbit " + job +
                         " -o single && cmp merged single && rm *")
                    .code,
                0);
    }
  }
}

// The last term's range is nine tenths of all the work.
TEST(Shards, OfTotalsEachHaveAPartOfEveryTerm) {
  EXPECT_THAT(Shell().run("nimbit bfile A086018 --terms 7 --shard 1/2 -o part").err,
              HasSubstr(" 555555 values of N"));
}

TEST(Shards, TheMergedFilesNameChoosesItsFormat) {
  const Shell shell;
  for (const auto& [job, name] :
       {std::pair{"census --largest 6", "csv"}, {"sweep 99 --summary", "json"}}) {
    EXPECT_EQ(
        shell
            .run(run_shards(job, 3) +
                 fmt::format(
                     "nimbit merge part* -o a.{1} && nimbit {0} -o b.{1} && cmp a.* b.* && rm *",
                     job, name))
            .code,
        0);
  }
}

TEST(Shards, ThatAreWrongAreNamed) {
  const Shell shell;
  static_cast<void>(
      shell.out(run_shards("sweep 1000", 6) + run_shards("sweep 1001", 6, "job") +
                run_shards("sweep 1000", 5, "five") +
                "head -c -30 part2 >short; sed 's/^200 18$/200 19/' part2 >edited; "
                "sed 's/^sweep 1..1000/sweep 1..1002/' part2 >label; cat part2 part2 >twice; "
                "cp part2 copy; touch empty"));
  const auto expect_refused = [&](const std::string& files, const std::string& reason) {
    shell.expect_failure("nimbit merge " + files, 2, reason);
  };
  expect_refused("part1 part3", "--stat period': 2,4-6;");
  expect_refused("part* copy", "2/6 is repeated, in 'part2' and 'copy'");
  expect_refused("part[13-6] job2", "'job2' is from another job, 'sweep 1001");
  expect_refused("part[13-6] five2", "'five2' is from another job");
  for (const std::string name : {"short", "edited", "label", "twice"})
    expect_refused("part[13-6] " + name, "'" + name + "' is damaged");
  expect_refused("part* empty", "'empty' is not a shard");
  expect_refused("part* absent", "cannot read 'absent'");
  expect_refused("part* -o part3 --force", "one of the shards");
  expect_refused("part* -o all.png", "png");
  shell.expect_failure("nimbit check part1", 2, "is a shard");
}

TEST(Shards, ThatAreFinishedAreLeftAlone) {
  const Shell shell;
  const std::string task = "SLURM_ARRAY_TASK_ID=2 nimbit sweep 1000 --shard slurm/3 -o 'p{shard}'";
  EXPECT_EQ(shell.out(task + " && ls"), "p2\n");
  const Exit again = shell.run("nimbit sweep 1000 --shard 2/3 -o p2");
  EXPECT_EQ(again.code, 0);
  EXPECT_THAT(again.err, HasSubstr("an earlier run has finished"));
  shell.expect_failure("nimbit sweep 1000 --shard 1/3 -o p2", 2, "exists");
  shell.expect_failure("truncate -s -1 p2; " + task, 2, "exists");
}

TEST(Shards, ResumeLikeAnyOtherRun) {
  const Shell shell;
  const std::string job = "census --largest 18";
  EXPECT_EQ(
      shell.run("ulimit -f 500; nimbit " + job + " --shard 2/2 -o part2 --checkpoint-every 1e-6")
          .code,
      3);
  shell.expect_failure("nimbit " + job + " --shard 1/2 -o part2", 2, "--shard 2/2");
  EXPECT_THAT(shell.run("nimbit " + job + " --shard 2/2 -o part2").err, HasSubstr("resuming"));
  EXPECT_EQ(shell.out(run_shards(job, 2) + "nimbit merge part* | cksum"),
            shell.out("nimbit " + job + " | cksum"));
}

TEST(Shards, BadRequestsAreRefused) {
  const Shell shell;
  for (const auto& [arguments, reason] : {std::pair{"sweep 9 --shard 1/2", "-o"},
                                          {"sweep 9 --shard 0/2 -o p", "too small"},
                                          {"sweep 9 --shard 3/2 -o p", "limit is 2"},
                                          {"sweep 9 --shard 3 -o p", "I/N"},
                                          {"sweep 9 --shard 1/2e6 -o p", "limit"},
                                          {"sweep 9 --shard slurm/2 -o p", "--array=1-2"},
                                          {"sweep 9 --shard 1/2 -o p.png", "picture"},
                                          {"bfile A001122 --terms 9 --shard 1/2 -o p", "--upto"},
                                          {"table 1 --size 9 --shard 1/2 -o p", "--shard"}}) {
    shell.expect_failure(std::string("env -u SLURM_ARRAY_TASK_ID nimbit ") + arguments, 2, reason);
  }
  shell.expect_failure("SLURM_ARRAY_TASK_ID=0 nimbit sweep 9 --shard slurm/2 -o p", 2,
                       "--array=1-2");
  EXPECT_THAT(shell.names(), testing::IsEmpty());
}

}  // namespace
}  // namespace nimbit::test
