// A histogram as a b-file, whose indices are the values.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

TEST(HistogramWithOffset, HasTheCountOfEachValueAtThatIndex) {
  const Shell shell;
  const std::string job = "nimbit sweep 2..200 --stat coaches";
  const std::string counted =
      shell.out(job +
                " | awk '{ ++n[$2]; if ($2 > most) most = $2 } END { for (v = 1; v <= most; ++v) "
                "print v, n[v] + 0 }'");
  EXPECT_THAT(counted, HasSubstr("\n7 0\n8 3\n"));
  EXPECT_EQ(shell.out(job + " --histogram --offset 1"), counted);
  EXPECT_EQ(shell.out("for i in 1 2 3; do " + job +
                      " --histogram --offset 1 --shard $i/3 -o part$i; done; nimbit merge part?"),
            counted);
}

// The sets with the largest move 3 have the periods 6, 2, 5 and 4.
TEST(HistogramWithOffset, StartsAtTheOffset) {
  const Shell shell;
  const std::string job = "nimbit census --largest 3 --histogram --offset ";
  EXPECT_EQ(shell.out(job + "0"), "0 0\n1 0\n2 1\n3 0\n4 1\n5 1\n6 1\n");
  const Exit late = shell.run(job + "5 --format gp");
  EXPECT_EQ(late.out, "{Mat([\n5,1;\n6,1\n])}\n");
  EXPECT_THAT(late.err, HasSubstr("below --offset are left out; their counts add up to 2"));
  EXPECT_EQ(shell.out("nimbit sweep 3 --stat 2*m-4 --histogram --offset=-3"),
            "-3 0\n-2 1\n-1 0\n0 1\n1 0\n2 1\n");
  shell.expect_failure("nimbit sweep 3 --stat m^40 --histogram --offset 0", 2, "10^9 rows");
}

// There are 4, 25 and 168 primes up to the first powers of 10.
TEST(CountsWithOffset, AreStillNumberedInTurn) {
  const Shell shell;
  const std::string job = "nimbit orders 1000 --primes --count-at 10,100,1000 --offset 1";
  EXPECT_EQ(shell.out(job), "1 4\n2 25\n3 168\n");
  EXPECT_EQ(
      shell.out("for i in 1 2; do " + job + " --shard $i/2 -o part$i; done; nimbit merge part?"),
      "1 4\n2 25\n3 168\n");
}

}  // namespace
}  // namespace nimbit::test
