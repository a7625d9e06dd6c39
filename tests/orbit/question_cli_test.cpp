// Questions about the rows of sweep and orders, and the formats of the answers.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

// Python's integers have the same rules, so Python supplies the expected values.
TEST(Questions, ExpressionsAgreeWithPython) {
  const Shell shell;
  for (const auto& [ours, python] : {std::pair{"(5-m)//3", "(5-m)//3"},
                                     {"(m-7)%-4", "(m-7)%-4"},
                                     {"-m^2+2**m^2//3^m", "-m**2+2**m**2//3**m"},
                                     {"2<m<=5!=7", "int(2<m<=5!=7)"},
                                     {"3m^2+2(m+1)", "3*m**2+2*(m+1)"},
                                     {"m>1&&10/(m-1)>2||!m", "int(m>1 and 10/(m-1)>2)"},
                                     {"gcd(m,6)*lcm(m,4,6)", "gcd(m,6)*lcm(m,4,6)"},
                                     {"isqrt(2^126-m)", "isqrt(2**126-m)"},
                                     {"min(m,4)-max(abs(3-m),1)", "min(m,4)-max(abs(3-m),1)"}}) {
    EXPECT_EQ(shell.out(fmt::format("nimbit sweep 9 --stat '{}'", ours)),
              shell.out(fmt::format(
                  "python3 -c 'from math import *\nfor m in range(1,10): print(m, {})'", python)));
  }
}

TEST(Questions, TermsAndRangesMayBeExpressions) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit sweep 6..6 --stat 'term:(2+1),(term:2)+1,term:2*m' --format csv"),
            "m,term:3,(term:2)+1,term:2*m\n6,2,5,24\n");
  EXPECT_EQ(shell.out("nimbit sweep '(2+4)/2'"), "1 1\n2 1\n3 2\n");
  shell.expect_failure("nimbit sweep 7/2", 2, "not a whole number");
}

TEST(Questions, FiltersLimitsAndCounts) {
  const Shell shell;
  // A115591, A086018, and the primes up to 10^n (A006880).
  EXPECT_EQ(
      shell.out("nimbit orders 2^63 --where 'prime && index==2' --stat N --limit 6 --format data"),
      "7, 17, 23, 41, 47, 71\n");
  EXPECT_EQ(shell.out("nimbit orders 1e7 --primes --base 10 --where index==1 --count-at 10^n | cut "
                      "-d' ' -f2 | xargs"),
            "0 1 9 60 467 3617 29500 248881\n");
  EXPECT_EQ(shell.out("nimbit orders 1e6 --where 'isprime(N)+0' --count-at 1e6,10,1000"),
            "10 4\n1000 168\n1000000 78498\n");
  EXPECT_EQ(shell.out("nimbit sweep 2..1000 --stat coaches --histogram | head -n 3"),
            "1 369\n2 169\n3 109\n");
  EXPECT_EQ(shell.out("nimbit orders 9 --stat sign --histogram --format csv"),
            "sign,count\n-1,3\n0,4\n1,2\n");
  EXPECT_EQ(shell.out("nimbit sweep 1e9 --stat m --where m%2==0 --limit 3 --summary"),
            "count 3\nm sum 12\nm max 6\nm argmax 6\n");
  EXPECT_EQ(shell.out("nimbit orders 3..100 --primes --stat index,order --records"),
            "3 1 2\n7 2 3\n31 6 5\n73 8 9\n");
}

TEST(Questions, AFailureNamesTheFirstRow) {
  const Shell shell;
  for (const std::string backend : {"cpu", "reference"}) {
    const Exit failed =
        shell.run("nimbit sweep 1e6 --stat '12/(m%1000-4)' --threads 3 --backend " + backend);
    EXPECT_EQ(failed.code, 2);
    EXPECT_EQ(failed.out, "1 -4\n2 -6\n3 -12\n");
    EXPECT_THAT(failed.err, HasSubstr("at m = 4, '12/(m%1000-4)' divides by zero"));
    EXPECT_EQ(shell.out("nimbit sweep 100 --stat '12/(m-4)' --where 'm>1' --limit 2 --backend " +
                        backend),
              "2 -6\n3 -12\n");
    shell.expect_failure("nimbit sweep 200 --where '2^m>0' --summary --backend " + backend, 2,
                         "at m = 127");
  }
  shell.expect_failure("nimbit sweep 5000070..5000070 --stat go -o big.npy", 2, "64 bits");
  EXPECT_THAT(shell.names(), testing::IsEmpty());
}

TEST(Questions, BadOnesAreRefused) {
  const Shell shell;
  for (const auto& [job, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--where index=1", "compare with =="},
           {"--where 'm%'", "ends too soon"},
           {"--where perod", "not a statistic"},
           {"--where 'gcd(m)'", "two numbers"},
           {"--stat 1/2m", "1/(2m)"},
           {"--stat m+2^200", "overflows"},
           {"--stat m+1e40", "2^127"},
           {"--stat m+1,m+1", "twice"},
           {"--where '" + std::string(60, '(') + 'm' + std::string(60, ')') + "'", "nested"},
           {"--where " + std::string(1001, 'm'), "1000 characters"},
           {"--where m^m^m^m^m^m^m^m^m^m^m^m^m^m^m^m^m^m", "too deeply"},
           {"--histogram --stat m,N", "one statistic"},
           {"--histogram --summary", "exclude"},
           {"--count-at 10^n --stat m", "--stat"},
           {"--count-at 5-n", "does not rise"},
           {"--count-at 101", "too large"},
           {"--count-at 1,010", "leading zero"},
           {"--count-at 10 --limit 5", "--limit"},
           {"--limit 0", "too small"},
           {"--where m%2 --format bfile", "--offset"},
           {"--offset 1 --format csv", "no indices"},
           {"--stat m,N --format data", "one statistic"},
           {"--limit 5 --summary --shard 1/2 -o a", "--limit"}}) {
    shell.expect_failure("nimbit sweep 100 " + job, 2, cause);
  }
}

TEST(Questions, PariReadsGp) {
  const Shell shell;
  for (const auto& [job, matrix] :
       {std::pair{"orders 7..9 --stat order,sign", "[7,3,1;8,0,0;9,6,-1]"},
        {"sweep 2..2", "Mat([2,1])"},
        {"sweep 3 --full", "[1;2;3]"},
        {"sweep 5..5 --full", "[;]"},
        {"bfile A001122 --terms 2", "[1,3;2,5]"},
        {"orders 5 --primes --stat N --offset -1", "[-1,2;0,3;1,5]"}}) {
    EXPECT_EQ(shell.out(fmt::format(
                  R"(nimbit {} --format gp >m.gp; echo 'print(read("m.gp")==={})' | gp -q)", job,
                  matrix)),
              "1\n")
        << job;
  }
}

TEST(Questions, NumpyReadsNpy) {
  const Shell shell;
  const std::string job = "nimbit orders 9 --where 'N%2' --stat 'N,sign,gcd(N,6)-2' ";
  EXPECT_EQ(shell.out(job + "-o a.npy; python3 -c 'import numpy; a = "
                            "numpy.load(\"a.npy\"); print(a.dtype.descr, a.tolist())'"),
            "[('N', '<u8'), ('N_2', '<u8'), ('sign', '<i8'), ('gcd(N,6)-2', '<i8')] "
            "[(1, 1, 1, -1), (3, 3, -1, 1), (5, 5, -1, -1), (7, 7, 1, -1), (9, 9, -1, 1)]\n");
  EXPECT_EQ(shell.run(job + "--format npy | cmp - a.npy").code, 0);
}

TEST(Questions, ExpressionsStayTextInHeadersAndKeys) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit sweep 1 --stat=-m,'gcd(m, 2)' --format csv"),
            "m,(-m),\"gcd(m,2)\"\n1,-1,1\n");
  EXPECT_EQ(shell.out("nimbit sweep 1 --stat 1.5e1*m --summary -o s.json; cat s.json"),
            R"({"count":"1","1.5e1*m":{"sum":"15","max":"15","argmax":"1"}})"
            "\n");
}

TEST(Questions, ShardsMergeToTheSameBytes) {
  for (const std::string job :
       {"orders 3000 --primes --where index==2 --stat N --offset 1",
        "sweep 900 --stat 'm-period' --where coaches==2 --limit 70 --format data",
        "orders 2000 --base 3 --stat sign,index --format gp",
        "orders 2000 --where 'index>4' --stat 'N,-order' --format npy",
        "sweep 5000 --stat 'coaches*sign' --histogram --format csv",
        "orders 5000 --primes --count-at 100n --offset 1",
        "sweep 5000 --stat coaches,N --first --limit 30 --offset 0",
        "sweep 999 --stat 1.5e1-order --where m%3 --summary",
        "bfile A115591 --upto 3000 --format data", "bfile A007733 --terms 500 --header",
        "bfile A389689 --terms 9 --format gp"}) {
    const Shell shell;
    EXPECT_EQ(shell.out("for i in 1 2 3; do nimbit " + job +
                        " --shard $i/3 -o p$i; done; nimbit merge p? | cksum"),
              shell.out("nimbit " + job + " --backend reference | cksum"))
        << job;
  }
}

TEST(Orbits, OfARange) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit orbit 1..6"), "1\n2 1\n3 1\n4 2 1\n5 2 1\n6 3 4 2 1\n");
  EXPECT_EQ(shell.out("nimbit orbit 2..3 --format csv"), "m,n,b\n2,0,2\n2,1,1\n3,0,3\n3,1,1\n");
  EXPECT_EQ(shell.out("nimbit orbit 1..2 --format bfile"), "1 1\n2 2\n3 1\n");
  EXPECT_EQ(shell.out("nimbit orbit 500001..500003 --threads 3 | tr ' ' '\\n' | cksum"),
            shell.out("for m in 500001 500002 500003; do nimbit orbit $m; done | cksum"));
  shell.expect_failure("nimbit orbit 1..3 --json", 2, "one orbit");
}

TEST(Orbits, CyclesAndGo) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit orbit 8 --cycles"), "1 7 4 2\n3 6\n5\n");
  EXPECT_EQ(shell.out("nimbit orbit 1 --cycles"), "");
  EXPECT_EQ(shell.out("nimbit go 2"), "..\nX.\n.O\nX.\nperiod 2\n");
  EXPECT_THAT(shell.out("nimbit go 12 --json"), HasSubstr(R"("period":"66")"));  // A096259(12) / 12
  shell.expect_failure("nimbit orbit 2^63 --cycles", 2, "memory");
  shell.expect_failure("nimbit go 301", 2, "limit is 300");
}

}  // namespace
}  // namespace nimbit::test
