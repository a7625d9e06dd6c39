// No line of a file, and no argument, is dropped or read in a doubtful way without a word.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

TEST(Input, ASkippedLineWithADigitOrAGameIsNamed) {
  const Shell shell;
  for (const std::string first : {"N=17", "heap 17", "l7", "k^2", "squares", "Wythoff", "k"}) {
    SCOPED_TRACE(first);
    const std::string named = "line 1: took '" + first + "' for a header";
    write_file(shell.path("f"), first + "\n5\n");
    EXPECT_THAT(shell.warned("nimbit solve nim:1 @f", named), HasSubstr("grundy 5"));
    EXPECT_THAT(shell.warned("nimbit period @f", named), HasSubstr("period 10"));
    write_file(shell.path("f"), first + "\n1 5\n");
    EXPECT_THAT(shell.warned("nimbit period terms:f", named), HasSubstr("period 10"));
    static_cast<void>(shell.warned("nimbit check f --form-only", named));
  }
  write_file(shell.path("f"), "a(1)=2\n2 5\n3 7\n");
  static_cast<void>(shell.warned("nimbit period terms:f", "line 1: took 'a(1)=2'"));
  write_file(shell.path("f"), "a(1)=2\na(2)=5\na(3)=7\n4 9\n");
  EXPECT_EQ(shell.run("nimbit period terms:f").code, 2);
}

TEST(Input, PlainTitlesAndHeadersPassInSilence) {
  const Shell shell;
  write_file(shell.path("f"), "My game\nas of today\nfor the paper\n# 2 moves\nx,y\n100,500\n");
  EXPECT_EQ(shell.run("nimbit table @f --size 9 --quiet").err, "");
  EXPECT_EQ(shell.run("nimbit solve wythoff @f --quiet").err, "");
}

TEST(Input, ColumnsInAnotherOrderAreRefused) {
  const Shell shell;
  for (const std::string header :
       {"y,x", "Y,X", "x2,x1", "dy,dx", "heap 2,heap 1", "y (beans);x (beans)", "\"y\",\"x\""}) {
    write_file(shell.path("f"), header + "\n5,3\n");
    shell.expect_failure("nimbit solve '(1,0) (0,2)' @f", 2, "line 1: the columns");
    shell.expect_failure("nimbit table @f --size 9", 2, "line 1: the columns");
  }
}

TEST(Input, AHeaderThatDoesNotSuitItsRows) {
  const Shell shell;
  write_file(shell.path("f"), "x,y\n2,\n5,\n");
  static_cast<void>(
      shell.warned("nimbit table @f --size 9", "names 2 columns, but the moves have 1"));
  write_file(shell.path("f"), "a(n),n\n3,1\n5,2\n");
  shell.expect_failure("nimbit check f --as A001122", 2, "wrong order");
}

TEST(Input, SeparatorsOfThousands) {
  const Shell shell;
  for (const std::string text : {"100,000\n250,000\n", "7,8\n1,024\n", "1 000 000\n"}) {
    write_file(shell.path("f"), text);
    shell.expect_failure("nimbit table @f --size 9", 2, "thousands");
    shell.expect_failure("nimbit solve wythoff @f", 2, "thousands");
  }
  write_file(shell.path("f"), "1,024\n2,048\n");
  shell.expect_failure("nimbit period terms:f", 2, "thousands");
  write_file(shell.path("f"), "100,500\n250,750\n");
  static_cast<void>(shell.warned("nimbit table @f --size 9", "'100,500' was read as a vector"));
  EXPECT_EQ(shell.warned("nimbit table 1,024 --size 30", "thousands"),
            shell.out("nimbit table 1,24 --size 30"));
  static_cast<void>(shell.warned("nimbit table 1,500 --size 9", "thousands"));
  static_cast<void>(shell.warned("nimbit solve wythoff 1,024", "thousands"));
  EXPECT_EQ(shell.run("nimbit table '(1,500) (2,100)' --size 9 --quiet").err, "");
}

TEST(Input, OneRowIsOneMoveAndSaysSo) {
  const Shell shell;
  write_file(shell.path("f"), "[2, 5, 7]\n");
  EXPECT_EQ(shell.warned("nimbit table @f --size 9", "give the game as 2,5,7"),
            shell.out("nimbit table '(2,5,7)' --size 9"));
  write_file(shell.path("f"), "{2, 5, 7}\n");
  shell.expect_failure("nimbit table @f --size 9", 2, "braces");
}

TEST(Input, ArithmeticThatMayMeanSomethingElse) {
  const Shell shell;
  EXPECT_EQ(shell.warned("nimbit table 2^2k --size 30", "(2^2)*k"),
            shell.out("nimbit table 4k --size 30"));
  EXPECT_THAT(shell.warned("nimbit solve kayles 2+2", "one heap of 4"), HasSubstr("outcome N"));
  EXPECT_EQ(shell.run("nimbit solve kayles 10^20+1 --quiet").err, "");
}

TEST(Input, AllThreeKindsOfFileMayBePackedOrInUtf16) {
  const Shell shell;
  write_file(shell.path("column"), "# \U0001F600\n2\n5.0\n7\n");
  write_file(shell.path("bfile"), "1 2\n2 5\n3 7\n");
  for (const std::string save :
       {"gzip", "iconv -f UTF-8 -t UTF-16", "iconv -f UTF-8 -t UTF-16BE",
        "iconv -f UTF-8 -t UTF-16LE | gzip", R"({ cat; printf '\032'; })"}) {
    SCOPED_TRACE(save);
    static_cast<void>(shell.out(fmt::format("({0}) <column >c; ({0}) <bfile >b", save)));
    shell.expect_verdict("nimbit period @c --grundy", 0, "period 22");
    shell.expect_verdict("nimbit period terms:b --grundy", 0, "period 22");
    shell.expect_verdict("nimbit solve nim:1 @c", 0, "grundy 0");
  }
  shell.expect_failure("seq 99999 | gzip | head -c 9999 >c; nimbit period @c", 2, "cut short");
}

// The file is read in pieces of 64 KiB, and this character has one half in each.
TEST(Input, ASurrogatePairAcrossTwoPieces) {
  const Shell shell;
  write_file(shell.path("f"), "#" + std::string(32765, ' ') + "\U0001F600\n3\n");
  shell.expect_verdict("iconv -f UTF-8 -t UTF-16 <f >g; nimbit period @g", 0, "period 6");
}

TEST(Messages, NameTheBoundAndTheKindOfSum) {
  const Shell shell;
  shell.expect_verdict("nimbit congruent kayles 2,0,0,0,0 0,0,0,0,2 --misere --max-heap 5", 0,
                       "heaps of up to 5 beans");
  shell.expect_verdict("nimbit congruent 2,5,7 0 22", 0, "as a vector");
  EXPECT_THAT(shell.run("nimbit congruent 2,5,7 0 1").err, HasSubstr("as vectors"));
  EXPECT_THAT(shell.run("nimbit strategy 2,5,7").err, HasSubstr("as vectors"));
}

TEST(Messages, GiveNoAdviceThatLeadsNowhere) {
  const Shell shell;
  shell.expect_verdict("nimbit solve squares 1e18", 4, "out of reach");
  EXPECT_THAT(shell.run("nimbit star kayels --size 9").err, testing::Not(HasSubstr("dawson")));
  EXPECT_THAT(shell.run("nimbit table kayels --size 9").err, HasSubstr("kayles"));
  EXPECT_THAT(shell.out("nimbit doctor"), testing::Not(HasSubstr("AVX3")));
  shell.expect_verdict("nimbit solve 1 2^134217729", 0, "outcome P");
}

// Taking one or two beans from a heap, the last player loses exactly the heaps 3k + 1.
TEST(OctalGames, WithoutSplitsHaveMiserePlayForAnyHeap) {
  const Shell shell;
  shell.expect_verdict("nimbit solve octal:0.33 22 --misere", 0, "outcome P");
  shell.expect_verdict("nimbit solve octal:0.33 10^30+2 --misere", 0,
                       "after 1" + std::string(30, '0'));
  for (const std::string job : {"table {} --size 99 --grundy", "solve {} 4 7 9", "solve {} 0"}) {
    EXPECT_EQ(shell.out(fmt::format(fmt::runtime("nimbit " + job + " --misere"), "octal:0.303")),
              shell.out(fmt::format(fmt::runtime("nimbit " + job + " --misere"), "1,3")));
  }
  // The last bean of this game cannot be taken.
  EXPECT_EQ(shell.out("nimbit table octal:0.2 --size 5 --misere --verify full"),
            "0 0\n1 0\n2 1\n3 0\n4 1\n");
  shell.expect_verdict("nimbit period octal:0.33 --misere", 0, "period 3");
}

}  // namespace
}  // namespace nimbit::test
