// --by, aggregates and --for, against published terms, awk and shell loops.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/base/numbers.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

// For rows "N key value", the rows "key count sum min max".
constexpr const char* kGroupByAwk =
    " | awk '{ k = $2; if (!n[k]++) lo[k] = hi[k] = $3; s[k] += $3; if ($3 < lo[k]) lo[k] = $3; "
    "if ($3 > hi[k]) hi[k] = $3 } END { for (k in n) print k, n[k], s[k], lo[k], hi[k] }' | sort "
    "-n";

const std::vector<std::string> kGroupedJobs{
    "orders 3..3000 --by 'sign*index' --stat 'count,sum(N-999),min(order),max(order)'",
    "orders 3..3000 --primes --by index --stat 'min(N)' --offset 1",
    "orders 3..3000 --primes --by index --stat 'sum(N)' --offset 0 --format gp",
    "sweep 900..3000 --where m%500==0 --count-at 100n --stat 'max(period),count' --format csv",
    "sweep 3000 --count-at 10^n --stat 'sum(period)' --format npy",
    "census --largest 9 --by move_count --stat 'max(period)' --format data",
    "orders 300 --primes --for b=5..8 --where 'index(b)==1' --stat N --limit 2 --offset 1",
    "orders 40b --base b --for b=2..6 --stat index --records --format csv",
    "sweep 200 --for a=2..3,b=a..4 --by m%a --stat 'sum(b*period)' --format npy",
    "sweep 200 --for a=1..4 --count-at 50a,200 --where period%a==0 --format gp"};

// A101208 has the least prime with each index of 2, and A046731 the sums of the primes up to 10^n.
TEST(Groups, GivePublishedTerms) {
  const Shell shell;
  EXPECT_EQ(
      shell.out("nimbit orders 3..1e5 --primes --where 'index<=5' --by index --stat 'min(N)'"),
      "1 3\n2 7\n3 43\n4 113\n5 251\n");
  EXPECT_EQ(shell.out("nimbit orders 1e4 --primes --count-at 10^n --stat 'count,sum(N)'"),
            "1 0 0\n10 4 17\n100 25 1060\n1000 168 76127\n10000 1229 5736396\n");
}

TEST(Groups, AreThoseOfThePlainRows) {
  const Shell shell;
  for (const std::string job : {"orders 3..5000 --limit 4000", "sweep 5,900,7,900,31",
                                "orders 1e9..1e9+3000 --primes --threads 3"}) {
    for (const std::string key : {"sign*index", "order", "N%3"}) {
      EXPECT_EQ(shell.out(fmt::format(
                    "nimbit {} --by '{}' --stat 'count,sum(N%97-50),min(N%97-50),max(N%97-50)'",
                    job, key)),
                shell.out(fmt::format("nimbit {} --stat '{},N%97-50'{}", job, key, kGroupByAwk)))
          << job << " by " << key;
    }
  }
  EXPECT_EQ(shell.out("nimbit census --largest 9 --by period --stat 'count,sum(preperiod),"
                      "min(preperiod),max(preperiod)'"),
            shell.out(std::string("nimbit census --largest 9") + kGroupByAwk));
  EXPECT_EQ(shell.out("nimbit sweep 999 --by coaches"),
            shell.out("nimbit sweep 999 --stat coaches --histogram"));
  EXPECT_EQ(shell.out("nimbit sweep 3 --by 0 --stat 'sum(2^125),min(-2^126)'"),
            "0 127605887595351923798765477786913079296 -85070591730234615865843651857942052864\n");
}

// The values of m^2 % 7 for m from 1 to 7 are 1, 4, 2, 2, 4, 1 and 0.
TEST(Groups, AMissingKeyHasNoMinimum) {
  const Shell shell;
  const std::string job = "nimbit sweep 7 --by m^2%7 --offset 1 --stat ";
  EXPECT_EQ(shell.out(job + "'sum(m)'"), "1 7\n2 7\n3 0\n4 7\n");
  const Exit least = shell.run(job + "'min(m)'");
  EXPECT_EQ(least.out, "1 1\n2 3\n");
  EXPECT_THAT(least.err, HasSubstr("2 rows written; no row has the key 3"));
  EXPECT_THAT(least.err, HasSubstr("below --offset are left out"));
  EXPECT_EQ(shell.out("nimbit orders 100 --primes --count-at 1,10,11,12 --stat 'max(N)'"),
            "10 7\n11 11\n12 11\n");
}

// The primes up to 64 modulo which 2 has the index 2 are 7, 17, 23, 41 and 47.
TEST(Groups, AMarkWithoutARowKeepsItsIndex) {
  const Shell shell;
  const std::string job =
      "nimbit orders 64 --primes --where index==2 --count-at 2^n --stat 'max(N)' --offset 0";
  const std::string terms = "3 7\n4 7\n5 23\n6 47\n";
  EXPECT_EQ(shell.out(job), terms);
  EXPECT_EQ(shell.out("for i in 1 2; do " + job + " --shard $i/2 -o p$i; done; nimbit merge p?"),
            terms);
}

TEST(Parameters, NeverMoveATermToAnotherIndex) {
  const Shell shell;
  const std::string job =
      "nimbit orders 1e4 --primes --where 'index(b)==1' --stat N --limit 1 --for ";
  EXPECT_EQ(shell.out(job + "b=5..7 --offset 5"), "5 2\n6 11\n7 2\n");
  shell.expect_failure(job + "b=2..7 --offset 2 -o b.txt", 2, "at b = 4");
  shell.expect_failure(job + "b=2..7 --offset 2 --shard 1/2 -o part", 2, "at b = 4");
  const std::string least =
      "nimbit orders 99 --primes --where 'index(b)==1' --count-at 99 --stat 'min(N)' --for ";
  EXPECT_EQ(shell.out(least + "b=5..7 --offset 5"), "5 2\n6 11\n7 2\n");
  shell.expect_failure(least + "b=2..7 --offset 2 -o b.txt", 2, "at b = 4");
}

TEST(Parameters, TakeAPipeAndIgnoreNoStatistic) {
  const Shell shell;
  EXPECT_EQ(shell.out("printf '5\\n7\\n' | nimbit orders @/dev/stdin --for b=2..3 --base b"),
            "2 5 4\n2 7 3\n3 5 4\n3 7 6\n");
  shell.expect_failure("nimbit orders 9 --for b=2..3 --base b --stat order,index -o a.svg", 2,
                       "one statistic");
}

TEST(Parameters, GiveTheRowsOfALoop) {
  const Shell shell;
  for (const std::string job :
       {"orders B..20B --base B --stat 'order,N-B' --where 'N%B==1' --limit 3",
        "sweep 100 --stat term:B --first", "orders 99 --primes --stat 'index(B)' --histogram",
        "sweep 50B --count-at 10B,20B --stat 'sum(B*m)'", "sweep B,B+7 --by m%B"}) {
    std::string rows;
    for (const std::string b : {"2", "3", "4", "5"}) {
      const std::string one = replace_all(replace_all(job, "0B", "0*B"), "B", b);
      rows += shell.out(fmt::format("set -f; nimbit {} | sed 's/^/{} /'", one, b));
    }
    EXPECT_EQ(shell.out("nimbit " + replace_all(job, "B", "b") + " --for b=2..5"), rows) << job;
  }
  EXPECT_EQ(shell.out("nimbit orders 7..7 --for a=2..3,b=a..3 --stat 'order(a),order(b)' "
                      "--format csv"),
            "a,b,N,order(a),order(b)\n2,2,7,3,3\n2,3,7,3,6\n3,3,7,6,6\n");
}

TEST(Groups, AndParametersMergeFromShards) {
  for (const std::string& job : kGroupedJobs) {
    const Shell shell;
    EXPECT_EQ(shell.out("for i in 1 2 3; do nimbit " + job +
                        " --shard $i/3 -o p$i --verify full; done; nimbit merge p? | cksum"),
              shell.out("nimbit " + job + " --backend reference | cksum"))
        << job;
  }
}

TEST(Groups, AndParametersOnTheEmulatedDevice) {
  const Shell shell;
  if (shell.run("command -v nimbit_emulated").code != 0) GTEST_SKIP() << "no CUDA toolkit";
  for (const std::string& job :
       {kGroupedJobs[0], kGroupedJobs[3], kGroupedJobs[5], kGroupedJobs[9]}) {
    EXPECT_EQ(shell.out("nimbit_emulated " + job + " --backend cuda --verify cross | cksum"),
              shell.out("nimbit " + job + " --backend reference | cksum"))
        << job;
  }
}

TEST(Groups, AndParametersRefuseWhatHasNoMeaning) {
  const Shell shell;
  for (const auto& [arguments, reason] : std::vector<std::pair<std::string, std::string>>{
           {"--by index --stat N", "'N' is none"},
           {"--by index --stat order", "lists aggregates"},
           {"--by index --stat 'min(N,3)'", "is none"},
           {"--by index --stat 'min(N)+max(N)'", "is none"},
           {"--by index --stat 'sum(N),sum( N )'", "twice"},
           {"--by index --stat 'sum(2^126)'", "2^127"},
           {"--by index --stat 'count,sum(N)' --offset 1", "one statistic"},
           {"--by index --histogram", "exclude"},
           {"--by index --summary", "exclude"},
           {"--by 'index+'", "--by"},
           {"--by index --limit 5 --shard 1/2", "--limit"},
           {"--for b=2..3", "none of the parameters"},
           {"--for index=2..3 --base index", "means something else"},
           {"--for b=2..3 --base b --summary", "--count-at"},
           {"--for b=2..3 --base b --format bfile", "--offset"},
           {"--for b=2..3 --base b --by index --offset 1", "would repeat"},
           {"--for b=2..3 --stat '6/(b+1)'", "at b = 3"}}) {
    shell.expect_failure("nimbit orders 100 " + arguments + " -o result", 2, reason);
  }
}

TEST(Orbit, HasALimitAnOffsetAndTheFormatsOfTerms) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit orbit 6 --format data"), "6, 3, 4, 2, 1\n");
  EXPECT_EQ(shell.out("nimbit orbit 2^62+1 --limit 2 --offset=-1"),
            "-1 4611686018427387905\n0 2305843009213693952\n");
  EXPECT_EQ(shell.out("nimbit orbit 2..3 --limit 3 --format gp"),
            "{Mat([\n2,0,2;\n2,1,1;\n3,0,3\n])}\n");
  EXPECT_EQ(shell.out("nimbit orbit 9 --cycles --limit 5"),
            shell.out("nimbit orbit 9 --cycles | head -n 1; echo 3"));
  shell.expect_failure("nimbit orbit 6 --offset 1 --format csv", 2, "no indices");
}

TEST(ClosingLine, GivesTheNumberOfRows) {
  const Shell shell;
  for (const auto& [job, rows] : std::vector<std::pair<std::string, std::string>>{
           {"orders 100 --primes", "; 25 rows written"},
           {"orders 100 --where N==7", "; 1 row written"},
           {"census --largest 3 --histogram --offset 0", "; 7 rows written"},
           {"bfile A001122 --upto 30", "; 6 rows written"},
           {"sweep 9 --shard 1/1 -o p --quiet; nimbit merge p", "; 9 rows written"}}) {
    EXPECT_THAT(shell.run("nimbit " + job).err, HasSubstr(rows)) << job;
  }
}

}  // namespace
}  // namespace nimbit::test
