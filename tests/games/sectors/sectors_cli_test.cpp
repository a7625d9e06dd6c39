// nimbit strategy on games of two heaps, and nimbit check on certificates of sectors.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// With the one move (1,1), a position is P if its smaller entry is even.
constexpr const char* kSectorsOfDiagonal =
    R"("sectors":[{"density":"1/2","from":["1","0"],"lattice":[["1","0"],["0","2"]],"to":["1","1"]},)"
    R"({"density":"1/2","from":["1","1"],"lattice":[["2","0"],["0","1"]],"to":["0","1"]}])";

TEST(SectorsCommand, ASummaryIsAShortTable) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit strategy '(0,3) (1,5) (4,6)' --summary"),
            "proved for all positions of (0,3) (1,5) (4,6)\n"
            "method sectors\n"
            "from    to      slopes y/x        lattice        density\n"
            "(1,0)   (4,9)   0 to 9/4          (1,0) (0,9)    1/3\n"
            "(4,9)   (5,17)  9/4 to 17/5       (23,0) (3,1)   11/23\n"
            "(5,17)  (0,1)   17/5 to infinity  (30,0) (25,1)  7/15\n");
  for (const std::string options : {"--summary", "--grundy", "--grundy --summary"}) {
    EXPECT_THAT(shell.out("nimbit strategy '(1,1)' --json " + options),
                StartsWith(fmt::format(R"({{"method":"sectors","proved":true,{},"run")",
                                       kSectorsOfDiagonal)));
  }
}

// The Grundy value is (x mod 3) XOR (y mod 2), and the outcomes have the same lattice.
TEST(SectorsCommand, GrundyValuesInBothKindsOfPlay) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit strategy '(1,0) (2,0) (0,1)' --grundy -o c.json"),
              AllOf(StartsWith("proved for the Grundy values of"), HasSubstr("(3,0) (0,2)  1/3")));
  EXPECT_THAT(shell.out("cat c.json"), HasSubstr(R"("cells":"012103")"));
  shell.expect_verdict("nimbit check c.json", 0, "holds for the Grundy values of all positions");
  shell.expect_verdict("nimbit strategy '(1,2) (3,1)' --grundy --misere -o - | nimbit check -", 0,
                       "(1,2) (3,1), misere");
}

TEST(SectorsCommand, OnlyAMethodWithAQuotientReplacesTheSectors) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit strategy '(1,1)' --json"),
              AllOf(HasSubstr(R"("method":"sectors")"), HasSubstr(kSectorsOfDiagonal),
                    HasSubstr(R"("stratification":[)")));
  EXPECT_THAT(shell.out("nimbit strategy '(1,0) (2,0) (0,1)' -o -"),
              AllOf(HasSubstr(R"("method": "periodic")"), Not(HasSubstr("sectors"))));
  // A position is P if x / 70 + y, rounded down, is even.
  const std::string lattice = R"("lattice":[["140","0"],["70","1"]])";
  EXPECT_THAT(shell.out("nimbit strategy '(70,0) (0,1)' --json"),
              AllOf(HasSubstr(R"("method":"periodic")"), HasSubstr(lattice)));
  EXPECT_THAT(shell.out("nimbit strategy '(70,0) (0,1)' --json --summary"),
              AllOf(HasSubstr(R"("method":"sectors")"), HasSubstr(lattice)));
}

TEST(SectorsCommand, StrataAreListedUnlessTheyAreTooLarge) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit strategy '(1,5) (5,1) (6,6)' -o c.json"),
              AllOf(HasSubstr("method sectors\n"), HasSubstr("(840,0) (461,1)  9/35\n"),
                    HasSubstr("\ngenerating_function "), HasSubstr("\nstratum {(0,0) ")));
  shell.expect_verdict("nimbit check c.json", 0, "holds for all");
  shell.expect_verdict("sed '/generating/s/x2^2/x2^3/' c.json | nimbit check -", 1,
                       "generating_function");
  const Exit large = shell.run("nimbit strategy '(0,5) (1,2) (4,1) (6,0) (6,5)' --json");
  EXPECT_EQ(large.code, 0);
  EXPECT_THAT(large.out, StartsWith(R"({"generating_function":null,"method":"sectors")"));
  EXPECT_THAT(large.err, HasSubstr("too large to list"));
}

TEST(SectorsCommand, GamesWithoutSectors) {
  const Shell shell;
  EXPECT_EQ(
      shell.out("nimbit strategy 1,2 --summary -o c.json"),
      "proved for all positions of (1) (2)\nmethod periodic\nquotient_order 3\np_classes 1\n");
  shell.expect_verdict("nimbit check c.json", 0, "holds for all");
  EXPECT_THAT(
      shell.out("nimbit strategy 1,2 --summary --json"),
      StartsWith(
          R"({"method":"periodic","p_classes":"1","proved":true,"quotient_order":"3","run")"));
  for (const auto& [game, cause] : {std::pair{"1,2", "1 heap"},
                                    {"'(1,1,1)'", "3 heaps"},
                                    {"'(1,0) (-1,1)'", "(-1,1) has a negative entry"},
                                    {"'(1,0) (0,1)' --defeated 0,0", "defeated positions"}}) {
    const Exit summary = shell.run(fmt::format("nimbit strategy {} --summary", game));
    EXPECT_THAT(summary.out, AllOf(StartsWith("proved"), Not(HasSubstr("sectors"))));
    EXPECT_THAT(summary.err, HasSubstr(cause));
    shell.expect_failure(fmt::format("nimbit strategy {} --grundy", game), 2, cause);
  }
  shell.expect_failure("seq 62 | sed 's/.*/(&,1)/' >moves; nimbit strategy @moves --grundy", 2,
                       "more than 61 moves");
}

TEST(SectorsCommand, AnIrregularGameIsUndecided) {
  const Shell shell;
  const std::string job = "nimbit strategy '(2,4) (3,0) (3,5) (4,1) (6,5)' --budget 0.3 -o c.json";
  shell.expect_verdict(job + " --summary", 4, "undecided: ");
  shell.expect_verdict(job + " --grundy --json", 4,
                       R"({"proved":false,"method":null,"sectors":null)");
  EXPECT_THAT(shell.names(), testing::IsEmpty());
}

TEST(SectorsCommand, AChangedCertificateIsCaught) {
  const Shell shell;
  static_cast<void>(shell.out("nimbit strategy '(1,1)' --summary -o c.json"));
  shell.expect_verdict("grep -v 'checksum\\|null\\|density' c.json | nimbit check -", 0, "holds");
  for (const auto& [edit, cause] :
       {std::pair{R"(s/"cells":"PN"/"cells":"PP"/)", "of pattern 1 does not follow"},
        {R"(s/"repeat":"2"/"repeat":"3"/)", "is no period of pattern 1"},
        {R"(s/"cells":"PN"/"cells":"NP"/g)", "beside the wall (1,0)"},
        {R"(s/"core":"2"/"core":"0"/)", "too close"},
        {R"(s/"misere":false/"misere":true/)", "is false"},
        {R"(s/"cells":"PN"/"cells":"P0"/)", "not P or N"},
        {R"(s/"cells":"PN"/"cells":"P"/)", "wrong number of cells"},
        {R"(s/"ray":\["1","1"/&,"1"/)", "not a pair"},
        {R"(s/"core":"2"/"core":"999999"/)", "from 0 to 2^18"},
        {R"(s/"core":"2"/"core":"99999999999999999999"/)", "past 2^30"},
        {R"(s/"core":"2",//)", "'core' not found"},
        {R"(s/"rules":\[/&["-1","2"],/)", "negative entry"},
        {"s|1/2|1/3|", R"(its "sectors")"},
        {R"(s/sum": "./sum": "x/)", "checksum"}}) {
    shell.expect_verdict(fmt::format("sed '{}' c.json | nimbit check -", edit), 1, cause);
  }
  shell.expect_failure(R"(sed 's/"method": "sectors"/"method": "fans"/' c.json | nimbit check -)",
                       2, "the method 'fans'");
}

}  // namespace
}  // namespace nimbit::test
