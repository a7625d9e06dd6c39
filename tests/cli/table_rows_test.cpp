// nimbit table with a question. The expected rows are made by awk from the table's plain cells.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

TEST(TableRows, AgreeWithTheCellsOnAnyNumberOfThreads) {
  const Shell shell;
  // Each line is x, y and the Grundy value. There are several pieces of cells, and of P-positions.
  const std::string table = "nimbit table '(2,1) (1,3) (0,5)' --size 230x210 --misere";
  static_cast<void>(shell.out(table + " --grundy --format rows >cells"));
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--stat grundy", "cat"},
      {"--limit 9000", "awk 'NR <= 9000 {print $1, $2, $3 == 0}'"},
      {"--where outcome==1", "awk '$3 == 0 {print $1, $2}'"},
      {"--where 'x<y && outcome' --stat grundy,x-y --limit 8500",
       "awk '$1 < $2 && $3 == 0 && n++ < 8500 {print $0, $1 - $2}'"},
      {"--where '2==grundy && y%3==1' --stat y --offset 5",
       "awk '$3 == 2 && $2 % 3 == 1 {print 5 + n++, $2}'"},
      {"--where 'grundy==1 || outcome==1'", "awk '$3 < 2'"},
      {"--where 'grundy==1 && grundy==2'", "awk 0"},
      {"--where grundy==99", "awk 0"},
      {"--stat 'x*grundy' --records",
       "awk 'NR == 1 || $1 * $3 > most {most = $1 * $3; print $1, $2, most}'"},
      {"--stat x+y --first", "awk '!seen[$1 + $2]++ {print $1, $2, $1 + $2}'"},
      {"--grundy --histogram", "cut -d' ' -f3 | sort | uniq -c | awk '{print $2, $1}'"},
      {"--by y --stat 'sum(grundy),count'",
       "awk '{sum[$2] += $3} END {for (y = 0; y < 210; ++y) print y, sum[y], 230}'"},
      {"--window 3..99,7..50 --every 4 --stat grundy",
       "awk '$1 >= 3 && $1 <= 99 && $2 >= 7 && $2 <= 50 && $1 % 4 == 3 && $2 % 4 == 3'"},
      {"--window 3..99,7..7 --stat grundy", "awk '$1 >= 3 && $1 <= 99 && $2 == 7'"},
      {"--slice x=9 --stat x+grundy", "awk '$1 == 9 {print $2, 9 + $3}'"},
      {"--line 60,1:-2,3 --stat grundy", "awk '3 * $1 + 2 * $2 == 182 && $1 % 2 == 0' | tac"}};
  for (const auto& [question, filter] : cases) {
    const std::string expected = shell.out("cat cells | " + filter);
    for (const char* how : {"--threads 1 --method fill", "--threads 3 --method blocks"})
      EXPECT_TRUE(shell.out(fmt::format("{} {} {}", table, question, how)) == expected)
          << question << ' ' << how;
  }
}

// The Grundy values of Nim are the nim-sums, and those of the moves 1, 3 and 4 are 0, 1, 0, 1, 2, 3
// and 2, over and over.
TEST(TableRows, KnownValues) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit table nim:3 --size 9x8x7 --where 'grundy!=xor(x,xor(y,x3))' "
                      "--verify full --format csv"),
            "x,y,z,grundy\n");
  EXPECT_EQ(shell.out("nimbit table nim:2 --size 4 --where 'x>y' --stat grundy --summary"),
            "count 6\ngrundy sum 12\ngrundy max 3\ngrundy argmax (2,1)\n");
  EXPECT_EQ(shell.out("nimbit table 1,3,4 --size 14 --stat grundy --histogram"),
            "0 4\n1 4\n2 4\n3 2\n");
  EXPECT_EQ(shell.out("nimbit table 1,3,4 --size 8e18 --window 7e18..7e18+13 --where grundy==3 "
                      "--format data"),
            "7000000000000000005, 7000000000000000012\n");
  EXPECT_EQ(shell.out("nimbit table 1,3,4 --size 1e18 --where outcome==1 --limit 3 --offset 1"),
            "1 0\n2 2\n3 7\n");
}

TEST(TableRows, AreReadByNumpyAndByCheck) {
  const Shell shell;
  const std::string table = "nimbit table wythoff --size 9 --where 'outcome==1 && x<y' --stat x-y";
  EXPECT_EQ(shell.out(table + " --format npy | cat >a.npy; python3 -c 'import numpy; "
                              "print(numpy.load(\"a.npy\").tolist())'"),
            "[(1, 2, -1), (3, 5, -2), (4, 7, -3)]\n");
  shell.expect_verdict(table + " --offset 1 --header -o b.txt && nimbit check b.txt", 0,
                       "all 3 terms");
  shell.expect_verdict("sed -i 's/^2 -2/2 -4/' b.txt && nimbit check b.txt", 1, "-4");
}

TEST(TableRows, AFailureIsNamedAfterTheRowsBeforeIt) {
  const Exit bad = Shell().run("nimbit table nim:2 --size 3 --stat '6//(1-x*y)'");
  EXPECT_EQ(bad.code, 2);
  EXPECT_EQ(bad.out, "0 0 6\n0 1 6\n0 2 6\n1 0 6\n");
  EXPECT_THAT(bad.err, HasSubstr("at the position (1,1): '6//(1-x*y)' divides by zero"));
}

TEST(TableRows, Refusals) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"nim:2 --size 9 --stat n", "choose from x, y, outcome and grundy"},
      {"nim:2 --size 9 --stat ''", "is empty"},
      {"nim:2 --size 9 --grundy --value 1 --limit 2", "grundy==V"},
      {"nim:2 --size 9 --grundy --stat x", "depends on --grundy"},
      {"nim:2 --size 9 --where outcome==1 --offset 0", "one statistic"},
      {"nim:2 --size 9 --stat grundy --format bfile", "--offset"},
      {"nim:2 --size 9 --stat grundy --format grid", "cannot be written as grid"},
      {"nim:2 --size 9 --stat grundy --format png", "--axes"},
      {"nim:2 --size 9 --stat grundy,x --histogram", "one statistic"},
      {"1,2 --size 9 --every 2 --stat grundy --format bfile", "--offset"},
      {"1,2 --size 1e20 --window 1e19..1e19+5 --stat n", "below 2^63"},
      {"kayles --size 9 --genus --limit 2", "--genus"},
      {"'(1,0) (0,1)' --defeated '(0,0)' --size 9 --where grundy==0", "no Grundy value"}};
  for (const auto& [job, reason] : cases) Shell().expect_failure("nimbit table " + job, 2, reason);
}

}  // namespace
}  // namespace nimbit::test
