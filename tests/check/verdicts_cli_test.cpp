// check says "ok" only of a file that is right, and "wrong" only of one that it can read.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

TEST(CheckVerdicts, AFileHasToFillTheSizeThatIsGiven) {
  const Shell shell;
  for (const char* format : {"csv", "rows", "positions"}) {
    SCOPED_TRACE(format);
    static_cast<void>(shell.out(
        fmt::format("nimbit table wythoff --size 100 --format {} >all; head -n $(($(wc -l <all) / "
                    "2)) all >half",
                    format)));
    shell.expect_verdict("nimbit check all --game wythoff --size 100", 0, "ok: ");
    shell.expect_verdict("nimbit check half --game wythoff --size 100", 1, "wrong: ");
  }
  const std::string bfile =
      "nimbit table wythoff --size 20 --format bfile | nimbit check - --game wythoff --size ";
  shell.expect_verdict(bfile + "20", 0, "all 210 terms");
  EXPECT_NE(shell.run(bfile + "21").code, 0);
  shell.expect_verdict("nimbit table 1,2 --size 50 | nimbit check - --game 1,2 --size 60", 1,
                       "ends before position (50), after 50 of the 60 cells");
  shell.expect_verdict(
      "nimbit table 1,2 --size 50 | tail -n 9 | nimbit check - --game 1,2 --size 50 --partial", 0,
      "all 9 cells");
}

TEST(CheckVerdicts, AWrongFileDoesNotPassAsAnotherFormat) {
  const Shell shell;
  shell.expect_failure("echo 0 0 | nimbit check - --game wythoff --size 1x2", 2,
                       "a grid, which is wrong, or a list of P-positions, which is right");
  shell.expect_verdict("echo 1 0 | nimbit check - --game wythoff --size 1x2", 0, "all 2 cells");
  shell.expect_verdict("echo 1 1 | nimbit check - --game wythoff --size 1x2", 1, "(0,1) has 1");
  // These are the P-positions of two heaps of Nim, and a wrong b-file of that game.
  const std::string pairs = R"(printf '0 0\n1 1\n' | nimbit check - --game nim:2)";
  shell.expect_failure(pairs, 2, "give its --size");
  shell.expect_verdict(pairs + " --size 3x2", 0, "P-positions");
}

void expect_unread(const std::string& game, const std::string& written, const std::string& checked,
                   const std::string& reason) {
  Shell().expect_failure(fmt::format("nimbit table {0} {1} --quiet | nimbit check - --game {0} {2}",
                                     game, written, checked),
                         2, reason);
}

TEST(CheckVerdicts, AWindowIsNotCalledWrong) {
  for (const std::string format : {"csv", "rows", "positions"}) {
    for (const char* size : {"", "--size 50"})
      expect_unread("wythoff", "--size 50 --window 10..29,5..40 --format " + format, size,
                    "name that part with --window");
  }
  expect_unread("wythoff", "--size 50 --window 10..29,5..40 --format csv", "--partial", "--window");
  expect_unread("wythoff", "--size 50 --window 0..49,0..9 --format csv", "--size 50", "--window");
  expect_unread("wythoff", "--size 50 --window 0..49,0..49 --every 7 --format rows", "",
                "--window");
  expect_unread("wythoff", "--size 50 --window 10..29,5..40", "--size 50", "--size");
  expect_unread("2,5,7", "--size 1e9 --window 100..200 --grundy", "--grundy", "--window");
  expect_unread("2,5,7", "--size 1e30 --window 1e25..1e25+9", "", "--window");
}

TEST(CheckVerdicts, AWindowWithoutCoordinatesIsNamedAsTheLikelyCause) {
  for (const std::string format : {"grid", "npy"}) {
    Shell().expect_verdict("nimbit table wythoff --size 50 --window 10..29,5..40 --format " +
                               format + " | nimbit check - --game wythoff",
                           1, "so it may be a window");
  }
}

TEST(CheckVerdicts, TheCellsOfOneValueAreNotCalledWrong) {
  for (const std::string format : {"csv", "rows", "grid", "bfile", "positions", "npy"}) {
    for (const char* claim : {"", "--grundy"})
      expect_unread("wythoff", "--size 20 --grundy --value 3 --format " + format, claim,
                    "check it with --value 3");
  }
  expect_unread("2,5,7", "--size 99 --grundy --value 2", "", "the Grundy value 2");
  expect_unread("2,5,7", "--size 99 --grundy --value 0", "--grundy", "leave out --grundy");
  Shell().expect_verdict(
      "nimbit table 2,5,7 --size 99 --grundy --value 2 | sed '$s/.$/7/' | nimbit check - --game "
      "2,5,7",
      1, "wrong: ");
}

// The last of the 42 known P-positions of Grundy's game is 1222, and heap 1300 has the value 14.
TEST(CheckVerdicts, EndsOnATermPastTheLastOfASequence) {
  const Shell shell;
  static_cast<void>(shell.out("nimbit bfile A036685 --terms 42 >right"));
  shell.expect_verdict("{ cat right; echo 43 1300; } | nimbit check - --as A036685", 1,
                       "line 43: a(43) is 1300, and should be more than");
  // An early fault is found before the search for the last term.
  shell.expect_verdict(
      "{ sed '5s/7/8/' right; echo 43 9999999999999; } | nimbit check - --as A036685", 1,
      "a(5) is 8, and should be 7");
  // A sweep's list is bounded too.
  shell.expect_verdict("yes 3 | head -n 200 | nimbit check - --as A001122 --all", 1,
                       "a(200) is 3, and should be more than");
}

TEST(Bfile, WritesTheTermsThatItHasWhileItSearchesForMore) {
  const Shell shell;
  EXPECT_THAT(shell.out("touch terms; nimbit bfile A036685 --terms 43 >terms & "
                        "until grep -q ^42 terms; do kill -0 $! || exit 9; sleep 0.01; done; "
                        "kill $!; cat terms"),
              HasSubstr("\n42 1222\n"));
}

}  // namespace
}  // namespace nimbit::test
