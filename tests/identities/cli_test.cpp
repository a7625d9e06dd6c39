// nimbit smith and nimbit noncrossing.
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

TEST(SmithCommand, FormsAndBoxes) {
  const Shell shell;
  EXPECT_THAT(shell.out("nimbit smith 4 4 4"), HasSubstr("U_3 1^9 2\nU_4 1^10 2 10\nU_5 1^9 2\n"));
  EXPECT_THAT(shell.out("nimbit smith 6 6 6"), EndsWith("fails in characteristic 2 5 7\n"));
  EXPECT_THAT(shell.out("nimbit smith 2 2 2 --json"),
              HasSubstr(R"("smith":[["1"],["1","1","2"],["1"]],"failing_characteristics":["2"])"));
  EXPECT_THAT(shell.out("nimbit smith 2 2 2 --json --degree 1"),
              HasSubstr(R"("smith":["1","1","2"])"));
  EXPECT_EQ(shell.out("nimbit smith 1..9 7 3..20 --threads 3"),
            shell.out("nimbit smith 1..9 7 3..20 --backend reference"));
  EXPECT_THAT(shell.out("nimbit smith --box 3 3 3 --json"),
              HasSubstr(R"("determinant":"980","plane_partitions":"980","holds":true)"));
  EXPECT_EQ(
      shell.out("nimbit smith --box 3..7 3..7 3..7 --class 8"),
      "box 4 4 4 determinant 2 plane_partitions 2\nbox 6 6 6 determinant 11 plane_partitions 11\n");
  EXPECT_THAT(
      shell.out("nimbit smith --box 1..2 1 1 --json"),
      StartsWith(R"({"cases":[{"box":["1","1","1"],"determinant":"2","plane_partitions":"2"},{)"));
}

TEST(NoncrossingCommand, CountsBesideThePolynomial) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit noncrossing 3 --polynomial"),
            "# n edges order fixed polynomial\n3 2 1 3 3\n3 2 3 0 0\n3 3 1 1 1\n3 3 3 1 1\n"
            "# c(3,2;q) = 1+q^2+q^4\n# c(3,3;q) = 1\n# the two sides agree\n");
  EXPECT_THAT(
      shell.out("nimbit noncrossing 2 --json"),
      StartsWith(
          R"({"rows":[{"n":"2","edges":"1","order":"1","fixed":"1","polynomial":"1"},{"n":"2","edges":"1","order":"2","fixed":"1","polynomial":"1"}],"holds":true)"));
  const std::string far = shell.out("nimbit noncrossing 121");
  EXPECT_THAT(far, HasSubstr("\n121 121 121 none 1\n"));
  EXPECT_THAT(far, EndsWith("the polynomial's side alone\n"));
}

TEST(Identities, BadInputIsRefused) {
  const Shell shell;
  for (const auto& [arguments, reason] : {std::pair{"smith 0 1 1", "too small"},
                                          {"smith 401 1 1", "limit is 400"},
                                          {"smith 2 2 2 --degree 3", "no U_3"},
                                          {"smith 2 2 2 --class 3", "--box"},
                                          {"smith --box 2 2 2 --degree 1", "--degree"},
                                          {"smith --box 2 2 2 --class 4", "3, 6 and 8"},
                                          {"smith --box 2 2 3 --class 3", "a cube"},
                                          {"smith --box 2 2 3 --class 6", "c even"},
                                          {"smith --box 3 3 3 --class 8", "a even"},
                                          {"noncrossing 1", "too small"},
                                          {"noncrossing 401", "limit is 400"},
                                          {"bfile A008793 --terms 1e5", "limit"}}) {
    shell.expect_failure(std::string("nimbit ") + arguments, 2, reason);
  }
}

TEST(Identities, LongTermsAreWrittenWithANote) {
  const Exit outcome =
      Shell().run("nimbit bfile A008793 --terms 70 -o b008793.txt && nimbit check b008793.txt");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("digits; the OEIS usually takes"));
}

}  // namespace
}  // namespace nimbit::test
