// Long runs meet real kills, signals, full disks and each other.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/store/checkpoint.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kEndless = "nimbit sweep 1e13 --full --summary --backend cpu -o out";

void kill_at_random_moments(const std::vector<std::string>& jobs) {
  Random random;
  for (const std::string& job : jobs) {
    SCOPED_TRACE(job);
    const Shell shell;
    const std::string whole = shell.out("nimbit " + job + " | cksum");
    u64 resumed = 0;
    // The runs get longer, so that the job ends on a machine of any speed.
    for (u64 longest = 40; shell.run("test -e out -a ! -e out.nimbit-checkpoint").code != 0;
         longest += longest / 8) {
      // The second kill waits for a checkpoint, so that one is sure to be resumed.
      const std::string command = fmt::format(
          "nimbit {} -o out --checkpoint-every 0.003 --threads {}", job, random.between(1, 3));
      const Exit outcome = shell.run(
          longest == 45
              ? until(command, "out.nimbit-checkpoint") + "kill -KILL $!; wait $!"
              : fmt::format("timeout -s KILL {}e-3 {}", random.between(1, longest), command));
      // If the kill came just after the last write, `period` has no result to return.
      if (outcome.err.ends_with("its file is whole; read the result there\n")) break;
      ASSERT_THAT(outcome.code, testing::AnyOf(0, 137)) << outcome.err;
      ASSERT_THAT(outcome.err, testing::Not(HasSubstr("warning")));
      if (outcome.err.find("resuming") != std::string::npos) ++resumed;
    }
    EXPECT_GT(resumed, 0);
    EXPECT_EQ(shell.out("cksum <out"), whole);
    EXPECT_THAT(shell.names(), ElementsAre("out"));
  }
}

TEST(Kills, ChangeNoByteOfSweepsAndCensuses) {
  kill_at_random_moments({"sweep 1e11..1e11+2e6 --stat order,coaches --summary",
                          "sweep 6e6 --stat order --first --format csv",
                          "bfile A001122 --terms 3e6", "bfile A086018 --terms 9",
                          "census --largest 22", "sweep 5e6 --log --format pdf",
                          "census --largest 1..25 --records"});
}

TEST(Kills, ChangeNoByteOfGroupsAndParameters) {
  kill_at_random_moments(
      {"orders 1e7 --by index%999 --stat 'sum(order),min(N)'",
       "orders 1e5 --for b=2..40 --base b --stat index --first --format gp",
       "sweep 2e6 --for a=1..4 --count-at 10^n --stat 'sum(period//a)' --format csv"});
}

TEST(Kills, ChangeNoByteOfTablesWithFewMoves) {
  kill_at_random_moments(
      {"table '(2,1) (1,3) (5,2) (0,3) (4,0)' --size 2e5x1e5 --summary --grundy --method fill",
       "table '(1,0,2) (0,3,1) (2,2,0)' --size 1000x900x700 --format npy --packed",
       "table mark:2 --size 2e7 --grundy --format svg",
       "table mark:3 --size 2e9 --grundy --summary",
       "table 2,5,70 --size 2e8 --grundy --summary --method fill",
       "table fibonacci --size 3e7 --grundy --first"});
}

TEST(Kills, ChangeNoByteOfRowsFromTables) {
  kill_at_random_moments(
      {"table mark:2 --size 4e7 --where 'grundy==1 && n%99==0' --format gp",
       "table '(2,1) (1,3)' --size 6000 --by x-y --stat 'sum(outcome)' --method fill",
       "table mark:3 --size 2e7 --stat 'n%9999*grundy' --first --format csv",
       "census a,b,a+b --for a=1..250,b=a+1..250 --stat period --format svg"});
}

TEST(Kills, ChangeNoByteOfSieves) {
  kill_at_random_moments({"table squares --size 5e7 --format positions",
                          "table squares --size 1e6 --grundy --format npy",
                          "bfile A030193 --terms 2e5", "bfile A019307 --terms 17"});
}

TEST(Kills, ChangeNoByteOfRays) {
  kill_at_random_moments({"table wythoff --size 3000 --grundy --summary",
                          "table wythoff --size 50x1e5 --grundy --format npy",
                          "table '(k,0) (0,2k) (k+1,2k) (3,1)' --size 2e4 --format positions",
                          "table '(k,0) (0,k) (k+1,2k) (3,1)' --size 2e6 --format positions"});
}

TEST(Kills, ChangeNoByteOfOctalGamesAndStars) {
  kill_at_random_moments(
      {"table grundy --size 6e4 --grundy", "star '(4,0) (0,3)' --size 1400 --misere --format npy",
       "star 4,9 --size 1e6 --misere --limit --format positions --verify cross"});
}

TEST(Kills, ChangeNoByteOfPeriods) {
  kill_at_random_moments({"period 200,800,2401,3201", "period octal:0.56 --grundy"});
}

TEST(Kills, ChangeNoByteOfBlocksAndLatticeGames) {
  kill_at_random_moments(
      {"table '(1,5) (5,1) (6,6)' --size 1e20 --window 1e19..1e19+3e6,0..0 --format npy",
       "table '(1,5) (5,1) (6,6)' --size 4e6 --line 0,0:1,1 --grundy --first",
       "table '(1,0) (0,1) (-1,1)' --size 1200 --format npy --packed"});
}

TEST(Signals, SaveTheStateAndTheSameCommandGoesOn) {
  const Shell shell;
  std::string state;
  for (const auto& [signal, code] : {std::pair{"INT", 130}, {"TERM", 143}, {"USR1", 138}}) {
    // The job is under way once it has written a checkpoint of its own.
    const Exit outcome = shell.run(
        "before=$(cat out.nimbit-checkpoint | cksum); " +
        until(std::string(kEndless) + " --checkpoint-every 0.05", "out.nimbit-checkpoint") +
        "while [[ $(cksum <out.nimbit-checkpoint) == $before ]]; do sleep 0.005; done; kill -" +
        signal + " $!; wait $!");
    EXPECT_EQ(outcome.code, code);
    EXPECT_THAT(outcome.err, HasSubstr("stopped and saved; the same command resumes"));
    ASSERT_THAT(shell.names(), ElementsAre("out.nimbit-checkpoint", "out.nimbit-partial"));
    const auto bytes = Lazy<char>::own(read_file(shell.path("out.nimbit-checkpoint")));
    const auto saved = Checkpoint::parse(bytes, "").state.at("sweep").copy<std::string>();
    EXPECT_NE(std::exchange(state, saved), saved);
  }
}

TEST(Signals, LeaveNothingOfAJobThatCannotResume) {
  const Shell shell;
  EXPECT_EQ(shell.run(until("nimbit strategy fink -o out", "out*") + "kill -TERM $!; wait $!").code,
            143);
  EXPECT_THAT(shell.names(), testing::IsEmpty());
}

TEST(Signals, SaveEveryKindOfTable) {
  for (const std::string job :
       {"3k,k^2 --size 2^22 --grundy --summary", "'(1,0) (0,1) (-1,1)' --size 9000 --summary",
        "kayles --size 100 --genus", "kayles --size 100 --grundy --misere",
        "'(1,5) (5,1) (6,6)' --size 1e11 --line 0,0:1,1 --grundy --first"}) {
    const Shell shell;
    const Exit outcome = shell.run(
        until("nimbit table " + job + " -o out --checkpoint-every 0.02", "out.nimbit-checkpoint") +
        "kill -TERM $!; wait $!");
    EXPECT_THAT(outcome.err, HasSubstr("stopped and saved")) << job;
  }
}

TEST(Checkpoints, AreResumedByTheMethodThatMadeThem) {
  for (const auto& [made, asked] : {std::pair{"blocks", "fill"}, {"fill", "blocks"}}) {
    const Shell shell;
    const std::string job = "nimbit table 2,5,7 --size 3e7 --grundy --first";
    const std::string saving = job + " -o out --checkpoint-every 1e-6 --method ";
    static_cast<void>(
        shell.run(until(saving + made, "out.nimbit-checkpoint") + "kill -KILL $!; wait"));
    const Exit resumed = shell.run(job + " -o out --method " + asked);
    EXPECT_THAT(resumed.err, HasSubstr(fmt::format("made with --method {}", made)));
    EXPECT_EQ(shell.out("cat out*"), "0 0\n2 1\n5 2\n7 3\n");
  }
}

TEST(Checkpoints, OfAnotherJobAreRefusedByName) {
  const Shell shell;
  static_cast<void>(
      shell.run(until(std::string(kEndless) + " --checkpoint-every 0.01", "out.nimbit-checkpoint") +
                "kill -KILL $!; wait"));
  const std::string saved = read_file(shell.path("out.nimbit-checkpoint"));
  for (const std::string other :
       {"sweep 1e13 --full --summary --json", "sweep 9", "census --largest 5"}) {
    shell.expect_failure("nimbit " + other + " -o out", 2,
                         "another job, 'sweep 1e13 --full --summary'");
  }
  EXPECT_EQ(read_file(shell.path("out.nimbit-checkpoint")), saved);
  EXPECT_EQ(shell.out("nimbit sweep 2 -o out --force && cat out*"), "1 1\n2 1\n");
}

// A limit on the size of files ends the first run, after it has saved its state.
TEST(Checkpoints, KnowAJobByWhatItReadsAndHoldItsCommand) {
  const Shell shell;
  const std::string rest = " --where 'N % 3 == 1' -o out --checkpoint-every 1e-6";
  shell.expect_failure("seq 3e5 >f; ulimit -f 600; nimbit orders @f --limit 9e4" + rest, 3,
                       "too large");
  const auto saved = Lazy<char>::own(read_file(shell.path("out.nimbit-checkpoint")));
  const std::string command = Checkpoint::parse(saved, "").job.command;
  EXPECT_EQ(command, "orders @f --limit 90000 --stat order --where 'N % 3 == 1'");
  shell.expect_failure("mv f g; seq 2 3e5 >f; nimbit orders @f --limit 9e4" + rest, 2,
                       "with other contents of its files");
  EXPECT_THAT(shell.run("nimbit orders @g --base 2 --limit 90000" + rest).err,
              HasSubstr("resuming"));
  EXPECT_EQ(shell.run("mv g f; nimbit " + command + " | cmp - out").code, 0);
}

TEST(Checkpoints, OutlastAFullDisk) {
  const Shell shell;
  const std::string job = "nimbit census --largest 18";
  const std::string saving = job + " -o out --checkpoint-every 1e-6";
  shell.expect_failure("ulimit -f 1000; " + saving, 3, "too large");
  EXPECT_THAT(shell.names(), ElementsAre("out.nimbit-checkpoint", "out.nimbit-partial"));
  EXPECT_THAT(shell.run(saving).err, HasSubstr("resuming"));
  EXPECT_EQ(shell.run(job + " | cmp - out").code, 0);
}

// A limit on the size of files ends the first run, after it has saved its state.
TEST(Checkpoints, ResumeEveryKindOfBfile) {
  for (const std::string entry :
       {"A002326 --terms 1e6", "A137606 --upto 3e7", "A030193 --upto 1e8", "A137607 --terms 1e6",
        "A008793 --terms 60", "A004481 --terms 300001"}) {
    const Shell shell;
    const std::string saving = "nimbit bfile " + entry + " -o out --checkpoint-every 1e-6";
    const std::string whole = shell.out("nimbit bfile " + entry + " | tee whole | cksum");
    shell.expect_failure("ulimit -f $(($(wc -c <whole) / 1200)); " + saving, 3, "too large");
    EXPECT_THAT(shell.run(saving).err, HasSubstr("resuming")) << entry;
    EXPECT_EQ(shell.out("cksum <out"), whole) << entry;
  }
}

TEST(Checkpoints, ThatCannotBeWrittenEndTheRunAndSpareTheLastOne) {
  const Shell shell;
  const std::string job = "nimbit table '(2,1) (3,3)' --size 4000x40000 --grundy --summary";
  const std::string saving = job + " -o out --checkpoint-every 1e-6";
  static_cast<void>(shell.run(until(saving + " --backend reference", "out.nimbit-checkpoint") +
                              "kill -KILL $!; wait"));
  const std::string saved = read_file(shell.path("out.nimbit-checkpoint"));
  const Exit full = shell.run("ulimit -f 8; " + saving + " --backend reference");
  EXPECT_EQ(full.code, 3);
  EXPECT_THAT(full.err, HasSubstr("out.nimbit-checkpoint"));
  EXPECT_EQ(read_file(shell.path("out.nimbit-checkpoint")), saved);
  EXPECT_EQ(shell.out(saving + " && cat out*"), shell.out(job));
}

TEST(TwoRuns, OnOneFileCannotCorruptIt) {
  const Shell shell;
  const Exit second =
      shell.run(until(std::string(kEndless) + " --checkpoint-every 0.01", "out.nimbit-checkpoint") +
                kEndless + " --force; code=$?; kill -KILL $!; wait; exit $code");
  EXPECT_EQ(second.code, 2);
  EXPECT_THAT(second.err, HasSubstr("another run is writing 'out'"));
  const std::string job = "nimbit sweep 3e5";
  static_cast<void>(shell.run("rm out*; for i in 1 2 3 4; do " + job +
                              " -o out --force --checkpoint-every 1e-3 & done; wait"));
  EXPECT_EQ(shell.run(job + " | cmp - out").code, 0);
  EXPECT_THAT(shell.names(), ElementsAre("out"));
}

TEST(Checkpoints, NeedAFileAndAnInterval) {
  const Shell shell;
  shell.expect_failure("nimbit sweep 9 --checkpoint-every 1", 2, "-o");
  shell.expect_failure("nimbit sweep 9 --checkpoint-every 0 -o out", 2, "--checkpoint-every");
  EXPECT_THAT(shell.names(), testing::IsEmpty());
}

// Each folder holds what a release left behind, the command that finishes it, and a command that
// writes the same in one go. No sample is ever changed or removed.
TEST(Samples, OfEveryFormatVersionStillOpen) {
  u64 samples = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(NIMBIT_SOURCE_DIR "/tests/samples")) {
    SCOPED_TRACE(entry.path());
    const Shell shell;
    std::filesystem::copy(entry.path(), shell.path());
    const Exit finished = shell.run("source <(sed -n 1p commands)");
    EXPECT_EQ(finished.code, 0);
    EXPECT_THAT(finished.err,
                testing::AnyOf(HasSubstr("resuming"), HasSubstr("merged"), HasSubstr("proved")));
    EXPECT_EQ(shell.run("source <(sed -n '2s/$/ -o single/p' commands) && cmp single out").code, 0);
    ++samples;
  }
  EXPECT_GE(samples, 12);
}

// A label of a later version is longer, so it would overwrite the first rows.
TEST(Samples, AShardThatWasBegunInVersionOneKeepsItsVersion) {
  const Shell shell;
  std::filesystem::copy(NIMBIT_SOURCE_DIR "/tests/samples/shard-1-resumed", shell.path());
  EXPECT_EQ(shell.out("source <(sed -n 1p commands) && head -qn 1 part1 part2"),
            "nimbit shard 1\nnimbit shard 3\n");
}

}  // namespace
}  // namespace nimbit::test
