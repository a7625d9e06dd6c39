// nimbit census
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

TEST(CensusCommand, Rows) {
  const Shell shell;
  // {k} has period 2k, {1..k} has k + 1, odd moves have 2, and {2,3} has 5.
  EXPECT_EQ(shell.out("nimbit census --largest 3"), "3 6 0\n1,3 2 0\n2,3 5 0\n1,2,3 4 0\n");
  EXPECT_EQ(shell.out("nimbit census --largest 1..2 -o c.csv && cat c.csv"),
            "moves,period,preperiod\n\"1\",2,0\n\"2\",4,0\n\"1,2\",3,0\n");
  EXPECT_THAT(shell.out("nimbit census --largest 7 --moves 3 --grundy"),
              HasSubstr("\n2,5,7 22 0\n"));
  EXPECT_THAT(shell.out("nimbit census --largest 1..7 --grundy --records"),
              EndsWith("\n7 14 0\n2,5,7 22 0\n"));
  EXPECT_EQ(shell.out("nimbit census --largest 2^16 --moves 1 --misere"), "65536 131072 0\n");
}

TEST(CensusCommand, Summary) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit census --largest 3 --summary"),
            "count 4\nperiod sum 17\nperiod max 6\nperiod argmax 3\n"
            "preperiod sum 0\npreperiod max 0\npreperiod argmax 3\n");
  EXPECT_THAT(shell.out("nimbit census --largest 7 --grundy --summary --json"),
              HasSubstr(R"("max":"22","argmax":"2,5,7"},"preperiod":{"sum":)"));
}

TEST(CensusCommand, Refusals) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "--largest"},
      {"--largest 0", "too small"},
      {"--largest 9..5", "reversed"},
      {"--largest 64 --summary", "2^63"},
      {"--largest 65537 --moves 2", "limit is"},
      {"--largest 20000 --moves 5 --summary", "2^63"},
      {"--largest 5 --moves 0", "too small"},
      {"--largest 70 --moves 65", "limit is 64"},
      {"--largest 2..5 --moves 6", "no set"},
      {"--largest 60", "its disk has"},
      {"--largest 5 --records --summary", "--records"},
      {"--largest 5 --json", "--summary"},
      {"--largest 5 --summary --format csv", "--summary"},
      {"--largest 5 --format png", "--axes"}};
  const Shell shell;
  for (const auto& [arguments, reason] : cases) {
    shell.expect_failure("nimbit census " + arguments + " -o result", 2, reason);
  }
  shell.expect_failure(
      "CUDA_VISIBLE_DEVICES= nimbit census --largest 5 --format csv --backend cuda", 3,
      "no usable CUDA device");
  shell.expect_failure("nimbit census --largest 20 >/dev/full", 3, "No space left");
  EXPECT_THAT(shell.names(), testing::IsEmpty());
}

TEST(CensusCommand, OnTheEmulatedDevice) {
  const Shell shell;
  if (shell.run("command -v nimbit_emulated").code != 0) GTEST_SKIP() << "no CUDA toolkit";
  for (const std::string job : {"--largest 1..15 --records", "--largest 12 --grundy --misere",
                                "--largest 60..66 --moves 3 --summary"}) {
    const Exit outcome =
        shell.run("nimbit_emulated census " + job + " --backend cuda --verify cross --threads 3");
    EXPECT_THAT(outcome.err, testing::MatchesRegex("nimbit: cuda, .* cross-checked with cpu.*"));
    EXPECT_TRUE(outcome.out == shell.out("nimbit census " + job + " --backend reference"));
  }
}

}  // namespace
}  // namespace nimbit::test
