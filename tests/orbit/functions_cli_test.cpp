// The functions of expressions. The expected values are those of PARI/GP and of the OEIS.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

TEST(Functions, HaveTheirKnownValues) {
  const Shell shell;
  const auto quotients = [](const char* prime) {
    return fmt::format(
        "{}, --stat 'powmod(2,N-1,N^2)//N,powmod(5,N-1,N^2)//N,powmod(47,N-1,N^2)//N'", prime);
  };
  const auto wieferich = [](const char* range, int base) {
    return fmt::format("{} --primes --where 'powmod({},N-1,N^2)==1' --stat N --format data", range,
                       base);
  };
  const std::string both = " --primes --where 'index(2)==1 && index(3)==1' --stat N --summary";
  for (const auto& [job, start] : std::vector<std::pair<std::string, std::string>>{
           {wieferich("1e7", 2), "1093, 3511\n"},
           {wieferich("6e7", 5), "2, 20771, 40487, 53471161\n"},
           {wieferich("1645333507,6692367337,188748146801,188748146813", 5),
            "1645333507, 6692367337, 188748146801\n"},
           {wieferich("64501672600000..64501672700000", 941), "64501672625861\n"},
           {quotients("10^13+37"), "10000000000037 7618869584465 9918919098897 4766798086354\n"},
           {quotients("10^18+3"),
            "1000000000000000003 337461333753683786 339923863919827 118002741196944348\n"},
           {"47e8..4701e6 --where 'powmod(2,N,N)==3' --stat N --format data", "4700063497\n"},
           {"3468371109448915,8365386194032363 --stat 'powmod(2,N,N)' --format data", "3, 3\n"},
           {"2..1e7 --where 'powmod(2,N-1,N)==1 && !isprime(N)' --count-at 1e6,1e7",
            "1000000 245\n10000000 750\n"},
           {"3..1e7 --primes --stat root --summary",
            "count 664578\nroot sum 3262533\nroot max 94\nroot argmax 5109721\n"},
           {"831143041,89637484042681 --stat root --format data", "151, 335\n"},
           {"89637484000000..89637484100000 --primes --where 'root>300' --stat root",
            "89637484042681 335\n"},
           {"1e7" + both, "count 97913\n"},
           {"1e13..1e13+2e7" + both, "count 98580\n"},
           {"21 --where 'N%2==1 && order==lambda' --stat N --format data",
            "1, 3, 5, 9, 11, 13, 15, 19, 21\n"},
           {"41 --primes --where 'index(3/2)==1' --stat N --format data",
            "7, 11, 17, 31, 37, 41\n"},
           {"41 --primes --base 3/2 --where index==1 --stat N --format data",
            "7, 11, 17, 31, 37, 41\n"},
           {"1000000003, --base 1000000000000031", "1000000003 26483314\n"},
           {"1 --stat 'order(1000000000000031,1000000003),root,phi(),order(10/5,5)'",
            "1 26483314 0 1 4\n"}})
    EXPECT_THAT(shell.out("nimbit orders " + job), testing::StartsWith(start)) << job;
  EXPECT_EQ(shell.out("nimbit sweep 1000 --where full==1 --stat m"),
            shell.out("nimbit sweep 1000 --full --stat m"));
}

TEST(Functions, AgreeWithPari) {
  const Shell shell;
  for (const auto& [ours, pari] :
       {std::pair{"kronecker(N%17-8,N%19-9)", "kronecker(N%17-8,N%19-9)"},
        {"valuation(N*(-6)^9,-N%5-6)", "valuation(N*(-6)^9,-N%5-6)"},
        {"xor(N-99,N%7-2^70)", "bitxor(N-99,N%7-2^70)"},
        {"issquare(N-50)+2*issquare(N*2^100)", "issquare(N-50)+2*issquare(N)"},
        {"if(N%2,N/3,6/N)*3*N", "if(N%2,N^2,18)"},
        {"lambda+phi(N+1)*omega(N+2)", "lcm(znstar(N).cyc)+eulerphi(N+1)*omega(N+2)"},
        {"powmod(-5/7,50-N,2^(N%120+1)*3)", "lift(Mod(-5/7,2^(N%120+1)*3)^(50-N))"},
        {"powmod(N,-N,2^127-1)", "lift(Mod(N,2^127-1)^-N)"},
        {"order(3/2)", "if(gcd(N,6)>1,0,znorder(Mod(3/2,N)))"}}) {
    EXPECT_EQ(shell.out(fmt::format("nimbit orders 330 --stat '{}' --verify full", ours)),
              shell.out(fmt::format(R"(echo 'for(N=1,330,print(N," ",{}))' | gp -q)", pari)));
  }
}

TEST(Functions, ServeNumbersMovesAndCensuses) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit sweep 'if(phi(7)==6,powmod(2,-1,5),1/0)'"), "1 1\n2 1\n3 2\n");
  EXPECT_EQ(shell.out("nimbit table '(k : omega(k)==1 && phi(k)==k-1)' --size 99 --grundy"),
            shell.out("nimbit table primes --size 99 --grundy"));
  EXPECT_EQ(shell.out("nimbit census 1,lambda --for lambda=2..8 --stat 'if(lambda%2,2,period),"
                      "order(2,lambda)' --where 'xor(lambda,1)>5' | cut -d' ' -f2-"),
            "7 0\n2 3\n9 0\n");
}

TEST(Functions, NameTheRowWhereTheyHaveNoValue) {
  const Shell shell;
  for (const auto& [stat, cause] :
       {std::pair{"powmod(1/3,2,N)", "at N = 3, 'powmod(1/3,2,N)' needs an inverse that does not"},
        {"powmod(4,-1,N)", "at N = 2,"},
        {"powmod(2,5,4-N)", "at N = 4, 'powmod(2,5,4-N)' gives powmod a modulus outside"},
        {"powmod(2,5,(N*2^62)^2)", "at N = 3, 'powmod(2,5,(N*2^62)^2)' overflows"},
        {"powmod(2,N/2,7)", "at N = 1, 'powmod(2,N/2,7)' has a quotient that is not a whole"},
        {"order(2,N*2^62)", "at N = 4, 'order(2,N*2^62)' gives order(b,n) a number n outside"},
        {"index(1/(N-2))", "at N = 2, 'index(1/(N-2))' divides by zero"},
        {"phi(5-N)", "at N = 5, 'phi(5-N)' gives phi(n) a number n outside"},
        {"valuation(N-6,2)", "at N = 6,"},
        {"powmod(2,N)", "should give powmod three numbers"},
        {"xor(1,2,N)", "should give xor two numbers"}})
    shell.expect_failure(fmt::format("nimbit orders 9 --stat '{}' --summary", stat), 2, cause);
  shell.expect_failure("nimbit orders 'order(2)'", 2, "should give order two numbers");
}

}  // namespace
}  // namespace nimbit::test
