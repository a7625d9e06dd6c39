// No argument is read as another game or question than the one that was meant.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/games/rules/notation.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Input, ANumberBeforeAParenthesisIsAFactor) {
  const Shell shell;
  // The game {a,b} has the period a + b, unless b is an odd multiple of a.
  EXPECT_EQ(shell.out("nimbit census 'a,2(a+1)' --for a=3..3"), "3,8 11 0\n");
  EXPECT_THAT(shell.out("nimbit period '3,2(3+1)'"), StartsWith("period 11\n"));
}

TEST(Input, TheStepOfALineIsAnExpression) {
  // Two heaps of Nim have the Grundy value x XOR y.
  EXPECT_EQ(Shell().out("nimbit table nim:2 --size 4 --grundy --line '0,3:-2+3,-min(1,2)'"),
            "0 3\n1 3\n2 3\n3 3\n");
}

TEST(Input, AConditionMayStartAVariableAtZero) {
  const Shell shell;
  // The moves 1, 3 and 5 are all odd, so the P-positions are the even heaps.
  for (const std::string condition : {"0<=k<=2", "k>=0 && k<3", "k>-1, k<3", "k==0 || k<3"})
    EXPECT_THAT(shell.out("nimbit period '(2k+1 : " + condition + ")'"), StartsWith("period 2\n"));
  EXPECT_EQ(shell.out("nimbit census '(2k+1 : a<=k<=2)' --for a=0..1 --stat period"),
            "1,3,5 2\n3,5 8\n");
}

TEST(Input, AConditionIsTakenIfItHasOneReading) {
  const Shell shell;
  const auto table = [&](const std::string& game) {
    return shell.out("nimbit table '" + game + "' --size 9 --grundy");
  };
  const std::string expected = table("(1,1) (1,2) (2,1) (2,2)");
  for (const std::string condition :
       {"k<3,l<3", "k>=1,l>=1,k+l>0,k<3,l<3", "2k>0,3>k,l<3", "k%9<3,l<3"})
    EXPECT_EQ(table("(k,l : " + condition + ")"), expected) << condition;
  EXPECT_EQ(table("(k : k%2==0 && isprime(k/2) && k<9)"), table("4,6"));
  for (const std::string condition : {"k/2", "isqrt(k/2)>=1", "isprime(k/2) && k<5"})
    shell.expect_failure("nimbit table '(k : " + condition + ")' --size 9", 2, "a fraction");
}

TEST(Input, TextWithTwoReadingsIsRefusedWithBoth) {
  const Shell shell;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"period 1:5", "'1..5'"},
      {"census 1:a --for a=2..3", "'1..a'"},
      {"table 2^2k-1 --size 9", "'2^(2k)-1' or '2^2*k-1'"},
      {"orders 9 --stat 2^2N", "'2^(2N)' or '2^2*N'"},
      {"table 1/2k --size 9", "'1/(2k)' or '1/2*k'"},
      {"sweep 9 --stat '7%2(m+1)'", "'7%(2(m+1))' or '7%2*(m+1)'"},
      {"census 'a(a+1)' --for a=1..2", "'a*(a+1)' for a product, or 'a,(a+1)'"},
      {"census '(a+1)(a+2)' --for a=1..2", "'(a+1)*(a+2)' for a product, or '(a+1),(a+2)'"},
      {"table '2 k+1' --size 9", "'2*k+1' for a product, or '2,k+1'"},
      {"table '2k -1' --size 9", "'2k-1' or '2k,-1'"},
      {"table 'k,l : k<l' --size 9", "(k,l : k<l)"},
      {"sweep 9 --stat term:2+1", "'term:(2+1)' or '(term:2)+1'"},
      {"solve kayles 2+2", "4 for one number, or give '2 2' one by one"},
      {"solve wythoff 3,10-4", "6 for one number"},
      {"table '(k,l : 1<=k,l<=2)' --size 9", "'1<=k<=2, 1<=l<=2' for both, or '1<=k && l<=2'"},
      {"table '(2k+3l+1 : k,l>=0)' --size 9", "'k>=0, l>=0' for both"},
      {"period '(2k+1 : 0<=2k<=4)'", "add k>=0 or k>=1"},
      {"table '(2k+1 : k>-1/2)' --size 9", "add k>=0 or k>=1"},
      {"table '(k,l : k+l>0)' --size 9", "add k>=0 or k>=1"},
      {"table '3,5 7,9' --size 9", "'3,5,7,9' for numbers, or '(3,5) (7,9)'"},
      {"table 1,024 --size 9", "'1024' for one number, or '1,24'"},
      {"solve wythoff 1,024", "leading zero"},
      {"orders 1,000", "leading zero"}};
  for (const auto& [job, spellings] : cases) shell.expect_failure("nimbit " + job, 2, spellings);
  for (const std::string job : {"solve kayles 10^20+1", "table 1,500 --size 9", "orders 100,500"})
    EXPECT_EQ(shell.run("nimbit " + job + " --quiet").err, "") << job;
}

TEST(Input, AnUnknownNameGetsTheKnownOnes) {
  const Shell shell;
  shell.expect_failure("nimbit sweep 9 --stat 'sqrt(m)'", 2, "gcd, lcm, min, max, abs, isqrt");
  shell.expect_failure("nimbit sweep 9 --stat perod", 2, "period");
  shell.expect_failure("nimbit table 2n-1 --size 9", 2, "i, j, k and l");
  shell.expect_failure("nimbit table sqaures --size 9", 2, "squares");
}

TEST(Input, AParameterMayNotHaveANameThatMeansSomethingElse) {
  const Shell shell;
  shell.expect_failure("nimbit census 1,2e+1 --for e=3..3 --stat 2e+1", 2, "the parameter e has");
  for (const std::string name : {"e1", "count", "run"})
    shell.expect_failure(fmt::format("nimbit census 1,{0} --for {0}=3..3", name), 2,
                         "something else");
  EXPECT_EQ(shell.out("nimbit census 1,2eps --for eps=3..3 --stat '2 eps+1'"), "1,6 7\n");
}

// These primes are A115591.
TEST(Input, DivisionIsExact) {
  const Shell shell;
  for (const std::string where : {"(N-1)/(2*order)==1", "order/(N-1)==1/2", "order==(N-1)/2"}) {
    for (const std::string how :
         {"nimbit orders --backend cpu", "nimbit orders --backend reference"}) {
      EXPECT_EQ(shell.out(fmt::format("{} 3..100 --primes --where '{}' --stat N --format data", how,
                                      where)),
                "7, 17, 23, 41, 47, 71, 79, 97\n");
    }
  }
  for (const std::string job :
       {"sweep 3..4 --stat m/2", "sweep 3..4 --where 'm/2%2==0'", "sweep 3..4 --stat 'gcd(m/2,2)'",
        "census a/2 --for a=3..4", "table k/2 --size 9", "sweep 9 --count-at 2n/4"}) {
    shell.expect_failure("nimbit " + job, 2, "write //");
  }
  shell.expect_failure("nimbit sweep 3..4 --stat m/2", 2, "at m = 3");
  EXPECT_EQ(shell.out("nimbit sweep 3..4 --stat m//2,-m//2"), "3 1 -2\n4 2 -2\n");
}

// The samples were made when / rounded down. Their own test finishes them with //.
TEST(Input, AStoredJobIsNotContinuedWithAnotherMeaning) {
  for (const std::string sample : {"checkpoint-1-division", "shard-2-family-division"}) {
    const Shell shell;
    std::filesystem::copy(NIMBIT_SOURCE_DIR "/tests/samples/" + sample, shell.path());
    const Exit refused =
        shell.run("source <(sed -n '1{s|k\\*k//|k*(k+1)/|; s|//|/|g; p}' commands)");
    EXPECT_EQ(refused.code, 2);
    EXPECT_THAT(refused.err, HasSubstr("another job"));
    EXPECT_THAT(refused.err, HasSubstr("//"));
  }
  // A stored job with this text has k start at 1.
  EXPECT_NE(stored_name(parse_game("(2k+1 : k>=0)")), "(2k+1:k>=0)");
  EXPECT_EQ(stored_name(parse_game("(2k+1 : k>=1) [1] (K+1) max(k,2)*k")),
            "(2k+1:k>=1),1,k+1,(max(k,2)*k)");
}

TEST(Families, RepeatedMovesCountOnce) {
  const Shell shell;
  // The moves a..b have the period a + b.
  const std::string sums = " '(k+l : k<=3000 && l<=3000)' ";
  EXPECT_THAT(shell.out("nimbit period" + sums), StartsWith("period 6002\n"));
  EXPECT_THAT(shell.out("nimbit solve" + sums + "6002*10^30+1"), StartsWith("outcome P"));
  EXPECT_EQ(shell.out("nimbit census '(k+l : k<=a && l<=a)' --for a=3000 --stat move_count"),
            "(k+l:k<=3000&&l<=3000) 5999\n");
  EXPECT_EQ(shell.out("ulimit -d 1000000; nimbit table 2k+3l --size 1e5 --format positions"),
            shell.out("nimbit table '5,(k : k>=7)' --size 1e5 --format positions"));
}

TEST(Families, ListingKeepsToTheBudget) {
  const Shell shell;
  for (const std::string output : {"", " -o out"}) {
    const Exit exit =
        shell.run("nimbit table '(k,l : gcd(k,l)==77)' --size 5e4 --summary --budget 0.2" + output);
    EXPECT_EQ(exit.code, 4);
    EXPECT_THAT(exit.out + exit.err, HasSubstr("trials of a family"));
  }
}

TEST(Families, OfInfinitelyManyMovesGetNoPeriod) {
  Shell().expect_verdict("nimbit period k^2", 4, "nimbit proves a period only for moves that");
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
