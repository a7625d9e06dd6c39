// Games that are written POSITION -> OPTIONS, through the program.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

TEST(RulesCli, ViewsFormatsAndChecksAreThoseOfTheBuiltInGame) {
  const Shell shell;
  const std::string table = "nimbit table '(x,y) -> (k,y : 0<=k<x) (x,y-k) (x-k,y-k)' --size 30 ";
  for (const std::string view :
       {"--format positions", "--grundy --format csv --window 3..9,20..25", "--format bfile",
        "--grundy --line 0,0:1,1 --records", "--misere --summary", "--grundy --value 3 --every 2",
        "--grundy --slice y=7 --verify cross", "--format png --backend reference | cksum"}) {
    EXPECT_EQ(shell.out(table + view), shell.out("nimbit table wythoff --size 30 " + view)) << view;
  }
  shell.expect_verdict(
      "nimbit table mark:2 --size 500 --grundy -o b.txt && "
      "nimbit check b.txt --game 'n -> n-1, n//2' --grundy",
      0, "ok");
  shell.expect_verdict("nimbit check b.txt --game 'n -> n-1, (n+1)//2' --grundy", 1, "wrong");
}

TEST(RulesCli, OptionsKnowTheEntriesByTheRulesNames) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit table '(n,b) -> (n-k,min(2k,n-k) : k<=b)' --size 9 --format csv "
                      "--where 'outcome==1 && n==b+1 && x>2'"),
            "n,b\n3,2\n5,4\n8,7\n");
  // Only the first heap has a move, and it is called y.
  const std::string swapped = "nimbit table '(y,x) -> (y-1,x)' --size 3 ";
  EXPECT_EQ(shell.out(swapped + "--slice x=1"), "0 1\n1 0\n2 1\n");
  EXPECT_EQ(shell.out(swapped + "--by y --stat 'sum(outcome)'"), "0 3\n1 0\n2 3\n");
}

TEST(RulesCli, SolveAgreesWithTheBuiltInGames) {
  const Shell shell;
  for (const std::string positions : {"1000000", "17 100 33", "0", "6 11 --misere",
                                      "5 9 14 --misere", "77 --misere", "0 --misere"}) {
    EXPECT_EQ(shell.out("nimbit solve 'n -> n-1, n//2' " + positions),
              shell.out("nimbit solve mark:2 " + positions))
        << positions;
  }
  EXPECT_EQ(shell.out("nimbit solve 'n -> (k|n-k : 2k<n)' 11 30"),
            shell.out("nimbit solve grundy 11 30"));
  // A search reaches few positions here. The value is the exponent's remainder modulo 2.
  EXPECT_EQ(shell.out("nimbit solve 'n -> n/3' 3^35"),
            "outcome N\ngrundy 1\nafter 16677181699666569\n");
  EXPECT_EQ(shell.out("nimbit solve 'n -> (n-1|*2 : n>0), *1' 0 1"),
            "outcome P\ngrundy 0\nafter none\n");
  EXPECT_EQ(shell.out("nimbit solve 'n -> (*k : 0<=k<n)' 5 3"),
            "outcome N\ngrundy 6\nafter *3 3\n");
}

TEST(RulesCli, PlayThatHasNoValueIsRefusedAndNamed) {
  const Shell shell;
  for (const auto& [rule, reason] : std::vector<std::pair<std::string, std::string>>{
           {"n -> n-1, (n+2 : n==5)", "the cycle 6 -> 5 -> 7 -> 6"},
           {"n -> n+1, n-1", "the cycle "},
           {"n -> (k|n-k : k<=n)", "the cycle 1 -> 1"},
           {"n -> 2n", "the option '2n' runs away past"},
           {"n -> n//k", "the option 'n//k' has no bound on k"},
           {"n -> 6//abs(n-4)-6",
            "at n = 4, the option '6//abs(n-4)-6' has an overflow, a division"}}) {
    shell.expect_failure("nimbit table '" + rule + "' --size 9", 2, reason);
  }
  shell.expect_failure("nimbit solve 'n -> n-1, (n+2 : n==5)' 8", 2, "the cycle ");
  shell.expect_failure("nimbit table 'n -> n+1' --size 9", 2, "play from 0, which reaches 4194");
  shell.expect_failure("nimbit table 'n -> n//2' --size 1e17", 2, "memory");
}

TEST(RulesCli, BadTextIsRefusedWithItsCause) {
  const Shell shell;
  for (const auto& [rule, reason] : std::vector<std::pair<std::string, std::string>>{
           {"n ->", "has no option"},
           {"2n -> n", "does not begin with the names of a position"},
           {"n -> m-1", "unknown name m"},
           {"(x,x) -> (x-1,x)", "gives the name x two meanings"},
           {"e -> 2e-9", "calls a heap e"},
           {"(x,y) -> x-1", "mixes dimensions"},
           {"n -> 1|2|n-3", "over two parts"},
           {"n -> n-1 *2", "may have a product or a Nim heap"},
           {"n -> n-k : k<3, n-5", "does not say which options its condition is for"},
           {"n -> n-1..n-3", "has a range"},
           {"n -> (k : n-3<=k<n)", "does not say whether k runs from 0 or from 1"}}) {
    shell.expect_failure("nimbit table '" + rule + "' --size 9", 2, reason);
  }
  shell.expect_failure("nimbit table 'n -> *1' --size 9 --misere", 2, "needs normal play");
  shell.expect_failure("nimbit table 'n -> n/2' --size 9 --defeated 0", 2, "is for lattice games");
  shell.expect_failure("nimbit period 'n -> n/2'", 2, "proves no period");
  shell.expect_failure("nimbit strategy 'n -> n/2'", 2, "the same in every position");
  shell.expect_failure("nimbit star 'n -> n/2' --size 9", 2, "depend on the position");
}

}  // namespace
}  // namespace nimbit::test
