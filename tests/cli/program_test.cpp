// What all commands share: refusals, exit codes, files, progress and help.
#include "tests/support/program.hpp"

#include <gmock/gmock.h>

namespace nimbit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Program, BadInputGetsOneLineAndLeavesNothing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sweep 100..5", "reversed"},
      {"sweep 2^64", "limit is 2^63"},
      {"sweep 2^63+1..2^63+1", "limit is 2^63"},
      {"sweep 0", "too small"},
      {"sweep 2^40+1 --stat go", "2^40"},
      {"sweep 10 --stat size", "not a statistic"},
      {"sweep 10 --stat sum,sum", "twice"},
      {"sweep 10 --stat $(seq -s, -f term:%g 33)", "at most 32"},
      {"sweep 10 --json", "--summary"},
      {"sweep 10 --summary --format csv", "--summary"},
      {"sweep 10 --format grid", "grid"},
      {"sweep 10 --full --format png", "one statistic"},
      {"sweep 100 --full --format bfile", "nimbit bfile A137606 --upto 100"},
      {"table 0.77 --size 9", "write octal:0.77"},
      {"strategy kayles --misere", "--max-heap"},
      {"star kayles --size 9", "not a subtraction game"},
      {"solve 1,2 2^268435456", "may have 2^28 bits"},
      {"sweep 10 --threads 0", "too small"},
      {"sweep 10 --threads 1025", "limit is 1024"},
      {"sweep 10 --backend gpu", "choose from"},
      {"sweep 10 --devices 0,0", "twice"},
      {"sweep 10 --devices 0 --backend cpu", "--devices"},
      {"sweep 10 --grundy", "--grundy"},
      {"sweep 1e15", "its disk has"},
      {"orbit 0", "too small"},
      {"table '(1,2) (0,0)' --size 9", "zero move"},
      {"table '(1,2) (1,2,3)' --size 9", "mixes dimensions"},
      {"table 1,2", "--size"},
      {"table 1,2 --size 5x5", "dimensions"},
      {"table '(1,2)' --size 1e10", "2^60"},
      {"table $(seq -s, 20) --size 2^60 --grundy --summary --method fill", "2^64"},
      {"table '(1,2)' --size 1e8 --format npy", "its disk has"},
      {"table '(1,2)' --size 1e8 --format bfile", "of memory"},
      {"table '(1e7,1e7)' --size 1e9 --summary", "of memory"},
      {"table 1e17 --size 1e18 --summary", "of memory"},
      {"table 1 --size 9 --packed", "npy"},
      {"table 1 --size 9 --packed --grundy --format npy", "outcomes only"},
      {"table '(1,2,3)' --size 9 --format bfile", "one or two dimensions"},
      {"bfile A000001 --terms 5", "catalogue"},
      {"bfile A137605", "--terms"},
      {"bfile A137605 --upto 5", "--terms"},
      {"bfile A137604 --terms 2^41", "2^40"},
      {"bfile A105874 --upto 4", "no term"},
      {"bfile A137605 --terms 5 --json", "--json"},
      {"orbit 5 --axes", "--axes"},
      {"sweep 9 --count-at 5 --stat m", "lists aggregates"},
      {"smith 2 2 2 --class 3", "--class is for --box"},
      {"check file --misere", "give it with --game"},
      {"frobnicate", "not a command"}};
  const Shell shell;
  for (const auto& [arguments, reason] : cases) {
    shell.expect_failure("nimbit " + arguments + " -o result", 2, reason);
  }
  shell.expect_failure("nimbit", 2, "no command");
  shell.expect_failure("nimbit sweep 5 --force", 2, "-o");
  shell.expect_failure("nimbit sweep 5 -o missing/file", 2, "No such file");
  shell.expect_failure("nimbit sweep 5 -o .", 2, "directory");
  EXPECT_THAT(shell.names(), IsEmpty());
}

TEST(Program, AFileIsReplacedOnlyByForceAndOnlyByAWholeOne) {
  const Shell shell;
  write_file(shell.path("kept"), "precious");
  shell.expect_failure("nimbit sweep 5 -o kept", 2, "--force");
  shell.expect_failure("ulimit -f 64; nimbit sweep 1e6 -o kept --force", 3, "too large");
  EXPECT_EQ(read_file(shell.path("kept")), "precious");
  EXPECT_EQ(
      shell.out("ln -s kept link && nimbit sweep 2 -o link --force && test -L link && cat kept"),
      "1 1\n2 1\n");
  EXPECT_THAT(shell.names(), ElementsAre("kept", "link"));
}

TEST(Program, AFullDiskIsAMachineFailure) {
  const Shell shell;
  for (const std::string job :
       {"sweep 1e6", "sweep 9 --summary", "orbit 9", "bfile A137606 --terms 9",
        "table '(1,2)' --size 3000 --format npy"}) {
    shell.expect_failure("nimbit " + job + " >/dev/full", 3, "No space left");
    shell.expect_failure("nimbit " + job + " -o /dev/full", 3, "No space left");
  }
}

TEST(Program, ProgressIsShownOnlyOnATerminal) {
  const Shell shell;
  // The job cannot end before its reader does, and the reader waits for the bar.
  const std::string job = "nimbit sweep 1e6 | { until grep -q % log; do sleep 0.05; done; wc -l; }";
  EXPECT_THAT(shell.out("timeout 60 script -qfec '" + job + "' log"), HasSubstr("%"));
  EXPECT_THAT(shell.run("nimbit sweep 1e6 | { sleep 0.6; wc -l; }").err,
              testing::Not(HasSubstr("%")));
}

TEST(Program, EveryHelpEndsWithExamples) {
  const Shell shell;
  for (const std::string command :
       {"", "orbit", "sweep", "table", "star", "period", "census", "solve", "strategy", "congruent",
        "smith", "noncrossing", "bfile", "check", "merge", "doctor"}) {
    EXPECT_THAT(shell.out("nimbit " + command + " --help | grep . | tail -n 1"),
                testing::StartsWith("  nimbit " + command));
  }
}

TEST(Program, HelpGroupsTheCommandsAndDescribesTheirOptions) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit --help"), HasSubstr("\nTables of games:\n  table "));
  const std::string help = shell.out("nimbit table --help");
  EXPECT_THAT(help, HasSubstr("Usage: nimbit table GAME --size SIZE [OPTIONS]\n"));
  EXPECT_THAT(help, HasSubstr("blocks computes equal blocks only once"));
  EXPECT_THAT(help, HasSubstr("bfile, grid, positions"));
  EXPECT_THAT(shell.out("nimbit --man"), HasSubstr("Gives up after this long"));
}

TEST(Program, HelpListsTheOperatorsAndFunctions) {
  const Shell shell;
  for (const std::string command : {"", "sweep", "orders", "census"}) {
    EXPECT_THAT(shell.out("nimbit " + command + " --help"),
                testing::AllOf(HasSubstr("||, then &&, then == !="), HasSubstr("isqrt, issquare")));
  }
}

TEST(Program, CudaWithoutADeviceIsAnError) {
  const Shell shell;
  for (const std::string job :
       {"sweep 9 --format csv", "table 1 --size 9", "orbit 9", "bfile A137607 --terms 9"}) {
    shell.expect_failure("CUDA_VISIBLE_DEVICES= nimbit " + job + " --backend cuda", 3,
                         "no usable CUDA device");
  }
  EXPECT_THAT(shell.out("nimbit doctor"), HasSubstr("self-test cpu: passed"));
}

TEST(Program, OnTheEmulatedDevice) {
  const Shell shell;
  if (shell.run("command -v nimbit_emulated").code != 0) GTEST_SKIP() << "no CUDA toolkit";
  EXPECT_THAT(shell.out("nimbit_emulated doctor"),
              testing::AllOf(HasSubstr("nvrtc: emulator"), HasSubstr("self-test cuda: passed")));
  EXPECT_THAT(shell.out("NIMBIT_KERNEL_LOG=log nimbit_emulated table '(1,0) (0,1)' --size 50 "
                        "--backend cuda --method fill --summary; cat log"),
              testing::ContainsRegex("\nfill_tile [0-9]+\n"));
  for (const std::string job :
       {"bfile A001122 --terms 3000", "table '(2,1) (0,3)' --size 700 --grundy --format npy",
        "table wythoff --size 90 --grundy", "table squares --size 3e5",
        "star '(4,0) (0,3)' --size 60 --misere --format grid"}) {
    const Exit outcome = shell.run("nimbit_emulated " + job + " --backend cuda --verify cross");
    EXPECT_THAT(outcome.err, testing::MatchesRegex(".*nimbit: cuda, .* cross-checked with cpu.*"));
    EXPECT_TRUE(outcome.out == shell.out("nimbit " + job));
  }
  EXPECT_THAT(shell.run("nimbit_emulated table 1,2 --size 9 --backend cuda").err,
              HasSubstr("on the host"));
  EXPECT_THAT(shell.run("SIMT_DEVICES=3 nimbit_emulated sweep 999 --devices 2,0").err,
              HasSubstr("cuda (2 devices)"));
}

}  // namespace
}  // namespace nimbit::test
