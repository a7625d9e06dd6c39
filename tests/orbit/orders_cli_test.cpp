// nimbit orders, and lists of arguments.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

// The rows were worked out by hand from the definitions.
TEST(Orders, TheFirstValuesOfEveryStatistic) {
  for (const std::string backend : {"cpu", "reference"}) {
    const std::string all =
        " --stat phi,prime,order,period,sign,index,cycle,cosets --backend " + backend;
    EXPECT_EQ(Shell().out("nimbit orders 1,2,6,7,8,9 --base -2" + all),
              "1 1 0 1 1 1 1 1 0\n2 1 1 0 0 0 0 1 0\n6 2 0 0 0 0 0 1 2\n"
              "7 6 1 6 3 -1 1 6 1\n8 4 0 0 0 0 0 1 0\n9 6 0 3 3 1 2 3 4\n");
    EXPECT_EQ(Shell().out("nimbit orders 2,4,8,16 --base 7" + all),
              "2 1 1 1 1 1 1 1 1\n4 2 0 2 1 -1 1 2 2\n8 4 0 2 1 -1 2 2 4\n16 8 0 2 2 1 4 2 8\n");
  }
}

TEST(Orders, PublishedSequences) {
  const Shell shell;
  const auto column = [&](const std::string& job) {
    return shell.out("nimbit " + job + " | cut -d' ' -f2 | paste -sd,");
  };
  EXPECT_EQ(column("orders 21 --base 10 --stat cycle"),  // A007732
            "1,1,1,1,1,1,6,1,1,1,2,1,6,6,1,1,16,1,18,1,6\n");
  EXPECT_EQ(column("orders 47 --base 10 --primes"),  // A002371
            "0,1,0,6,2,6,16,18,22,28,15,3,5,21,46\n");
  EXPECT_EQ(column("sweep 16 --stat cosets"), "0,1,1,2,2,1,1,4,2,1,5,2,2,3,1,6\n");    // A006694
  EXPECT_EQ(column("sweep 22 --primes --stat index"), "1,1,2,1,1,2,1,2,1,6,1,2,3\n");  // A001917
}

TEST(Orders, WieferichPrimesDoNotLift) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit orders 1093^2,1093^3"), "1194649 364\n1305751357 397852\n");
  EXPECT_EQ(
      shell.out("nimbit orders 9,27,487^2,487^3,56598313^2 --base 10 | cut -d' ' -f2 | xargs"),
      "1 3 486 236682 56598312\n");
}

TEST(Orders, TotalsMayBeNegative) {
  const Shell shell;
  const std::string totals = "count 3\nsign sum -3\nsign max -1\nsign argmax 11\n";
  EXPECT_EQ(shell.out("nimbit orders 11,5,3 --stat sign --summary"), totals);
  EXPECT_EQ(
      shell.out("for i in 1 2; do nimbit orders 11,5,3 --stat sign --summary --shard $i/2 -o p$i; "
                "done; nimbit merge p1 p2"),
      totals);
  EXPECT_EQ(shell.out("nimbit orders 3..9 --stat sign --records"), "3 -1\n4 0\n7 1\n");
}

TEST(Orders, TheTopOfTheRange) {
  // 2^64 - 59 is the largest prime of 64 bits.
  EXPECT_EQ(Shell().out("nimbit orders 2^64-80..2^64-1 --primes --stat prime --verify full"),
            "18446744073709551557 1\n");
  EXPECT_EQ(Shell().out("nimbit orders 2^64-1..2^64-1"), "18446744073709551615 64\n");
}

TEST(Orders, BadJobsAreRefused) {
  const Shell shell;
  for (const auto& [job, cause] : {std::pair{"orders 9 --base 1/0", "divides by zero"},
                                   {"orders 9 --base -2^63", "too large"},
                                   {"orders 2^64", "2^64-1"},
                                   {"orders 9 --stat coaches", "only of sweep"},
                                   {"orders 9 --primes --format bfile", "gaps"},
                                   {"orders 9 --stat sign --format png", "negative"},
                                   {"orders 3,5 --format bfile", "not a list"},
                                   {"orders 1,000", "leading zero"},
                                   {"orders 3,0", "too small"},
                                   {"orders 3,,5", "empty entry"},
                                   {"sweep 3,2^63+1", "2^63"},
                                   {"sweep 3,2^41 --stat sum", "2^40"},
                                   {"sweep 9 --full --primes", "leave out --primes"}}) {
    shell.expect_failure(std::string("nimbit ") + job, 2, cause);
  }
}

TEST(Lists, KeepTheirOrderAndTheirRepeats) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit sweep 6,2,6,5 --stat sum"), "6 15\n2 2\n6 15\n5 7\n");
  EXPECT_EQ(shell.out("nimbit sweep 10,5,1 --full"), "10\n1\n");
  EXPECT_EQ(shell.out("nimbit orders 9,7,2 --primes --format csv"), "N,order\n7,3\n2,0\n");
  EXPECT_EQ(shell.out("nimbit orders 7,"), "7 3\n");
}

TEST(Lists, EveryWayOfSavingReadsTheSame) {
  const Shell shell;
  for (const std::string bytes :
       {R"(11\n7\n1001)", R"(\xef\xbb\xbfN\r\n11\r\n7\r\n1001\r\n)", R"(# moduli\n11, 7, 1001\n)",
        R"([11, 7,\n 1001]\n)", R"(11 7 1001\n)", R"(11.0\n7.0\n1.001000e+03\n)",
        R"("11",\n"7",\n"1001",\n)", R"(11\n2^3 - 1\n10^3+1\n)"}) {
    EXPECT_EQ(shell.out("printf '" + bytes + "' >n.txt; nimbit orders @n.txt"),
              "11 10\n7 3\n1001 60\n")
        << bytes;
  }
  for (const auto& [bytes, cause] : {std::pair{R"(1 3\n2 5\n)", "several columns"},
                                     {R"(7\n1,001\n)", "several columns"},
                                     {R"(1.001\n)", "decimal point"},
                                     {R"(7\n1.23457E+15\n)", "rounded"},
                                     {R"(7\nx\n)", "line 2"},
                                     {R"(# none\n)", "no number"}}) {
    shell.expect_failure(std::string("printf '") + bytes + "' >n.txt; nimbit orders @n.txt", 2,
                         cause);
  }
}

TEST(Lists, AShardOfAnotherListIsNotMerged) {
  const Shell shell;
  shell.expect_failure(
      "nimbit orders 3,5 --shard 1/2 -o a --quiet; nimbit orders 3,7 --shard 2/2 -o b --quiet; "
      "nimbit merge a b",
      2, "another job");
}

}  // namespace
}  // namespace nimbit::test
