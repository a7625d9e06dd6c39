// A closing line says "verified" only of what the reference checked.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string closing_line(const std::string& job) {
  const Exit outcome = Shell().run("nimbit " + job);
  EXPECT_EQ(outcome.code, 0) << job << ": " << outcome.err;
  return outcome.err;
}

TEST(ClosingLine, TellsASampleAsATestThatWasPassed) {
  EXPECT_THAT(closing_line("sweep 1e6 --summary"),
              ContainsRegex("1000000 values of m computed, spot check passed "
                            "\\(a sample of [0-9]+ verified\\)"));
  EXPECT_THAT(closing_line("sweep 1e6 --summary --verify cross"),
              ContainsRegex("computed, all cross-checked with .*, spot check passed"));
  EXPECT_THAT(closing_line("sweep 1e6 --summary --verify off"), HasSubstr(" s, not verified"));
}

TEST(ClosingLine, CountsAGameOfACensusOnlyIfTheReferenceCheckedAllOfIt) {
  const std::string tables = "census k^2,a --for a=2..3 --stat p_positions --size ";
  for (const std::string& job :
       {tables + "1e6", std::string("census 1,a --for a=2..3 --stat blocks --size 1e9"),
        std::string("census '(1,a) (2,0)' --for a=2..3 --stat p_positions --size 1e7")}) {
    const std::string line = closing_line(job);
    EXPECT_THAT(line, HasSubstr("2 checked in part")) << job;
    EXPECT_THAT(line, Not(HasSubstr("verified"))) << job;
  }
  EXPECT_THAT(closing_line(tables + "100"), HasSubstr("all 2 games verified"));
  EXPECT_THAT(closing_line(tables + "1e5 --verify full"), HasSubstr("all 2 games verified"));
}

TEST(ClosingLine, NamesASecondMethodThatIsNotTheReference) {
  for (const char* job : {"bfile A008793 --terms 5", "smith --box 2 2 2", "noncrossing 6"}) {
    const std::string line = closing_line(job);
    EXPECT_THAT(line, HasSubstr("confirmed by")) << job;
    EXPECT_THAT(line, Not(HasSubstr("verified"))) << job;
  }
  EXPECT_THAT(Shell().out("nimbit bfile A008793 --terms 5 --header --verify full"),
              HasSubstr("# The first terms were confirmed"));
}

}  // namespace
}  // namespace nimbit::test
