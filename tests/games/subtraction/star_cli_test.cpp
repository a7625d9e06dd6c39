// nimbit star, against theorems and against values found by brute force.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/greys.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

// A set on one heap, as runs: "4-7 12".
std::string runs(const Shell& shell, const std::string& job) {
  return shell.out("nimbit star " + job + " --format positions | awk '" + R"(
    function flush() { if (n) printf "%s%s%s", gap, a, (b > a ? "-" b : ""); gap = n ? " " : "" }
    !n || $1 != b + 1 { flush(); a = $1 } { b = $1; n = 1 } END { flush() }')");
}

TEST(Star, TheIteratesOfFourAndNine) {
  const Shell shell;
  const std::vector<std::string> iterates{"4 9",
                                          "4-7 12 17-20 25 30-33 38 43-46 51 56-59 64 69-71",
                                          "4-7 15 28 41 54 67",
                                          "4-7 15-18 26-29 37-40 49-51 62-63",
                                          "4-7 15-18 26-29 37-40 48-51 59-62 71",
                                          "4-7 15-18 26-29 37-40 48-51 59-62 70-71",
                                          "4-7 15-18 26-29 37-40 48-51 59-62 70-71"};
  for (std::size_t step = 0; step < iterates.size(); ++step) {
    EXPECT_EQ(runs(shell, fmt::format("4,9 --size 72 --misere --steps {}", step)), iterates[step]);
  }
}

TEST(Star, StepsUntilMiserePlaySettles) {
  const Shell shell;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"2,6,9 --size 100", R"("8")"},
      {"2,6,9 --size 1000", R"("13")"},
      {"2 --size 500", R"("5")"},
      {"7 --size 2000", R"("5")"},
      {"4,7,11 --size 1000", R"("4")"},
      {"'(4,0) (0,3)' --size 50", R"("6","moves":"296")"},
      {"'(4,0) (0,3)' --size 100", R"("7","moves":"729")"},
      {"'(4,0) (0,3)' --size 200", R"("7","moves":"1929")"},
      {"'(4,0) (0,3)' --size 512", R"("7","moves":"8628")"},
      {"'(0,5) (1,1) (5,0)' --size 50", R"("6","moves":"203")"},
      {"'(0,5) (1,1) (5,0)' --size 100", R"("7","moves":"463")"},
      {"'(0,5) (1,1) (5,0)' --size 200", R"("7","moves":"1131")"},
      {"'(1,0) (0,1)' --size 50", R"("1","moves":"1250")"},
      {"'(1,0) (0,1)' --size 100", R"("1","moves":"5000")"},
      {"'(1,0) (0,1)' --size 200", R"("1","moves":"20000")"}};
  for (const auto& [job, answer] : cases) {
    EXPECT_THAT(shell.out("nimbit star " + job + " --misere --json"),
                testing::StartsWith(R"({"steps":)" + answer));
  }
  EXPECT_THAT(shell.out("nimbit star 2,6,9 --size 100 --misere"), HasSubstr("for the box only"));
}

TEST(Star, TheLimitOfOneHeapDependsOnlyOnTheLeastMove) {
  const Shell shell;
  for (const int k : {1, 2, 5, 70}) {
    std::string expected;
    for (int x = 0; x < 9000; ++x) {
      if (x % (3 * k - 1) >= k && x % (3 * k - 1) < 2 * k) expected += fmt::format("{}\n", x);
    }
    EXPECT_TRUE(
        shell.out(fmt::format("nimbit star {},{} --size 9000 --misere --limit --format positions",
                              k, k + 13)) == expected)
        << k;
  }
}

TEST(Star, TheLimitIsWhereTheIteratesEndAndIsReflexive) {
  const Shell shell;
  for (const std::string game :
       {"'(4,0) (0,3)' --size 90", "'(1,2,0) (0,1,3) (2,0,0)' --size 17"}) {
    const std::string star = "nimbit star " + game + " --misere --format positions";
    const std::string limit = shell.out(star + " --limit | tee limit.txt");
    EXPECT_EQ(limit, shell.out(star));
    EXPECT_EQ(limit, shell.out(star + " --backend reference"));
    EXPECT_THAT(shell.out("nimbit star @limit.txt --misere" + game.substr(game.rfind(" --size"))),
                HasSubstr("reflexive true"));
    EXPECT_THAT(shell.out("nimbit star --misere " + game), HasSubstr("reflexive false"));
  }
}

TEST(Star, NormalPlay) {
  const Shell shell;
  const auto iterate = [&](const std::string& game, int steps) {
    return shell.out(fmt::format("nimbit star {} --steps {} --format positions", game, steps));
  };
  EXPECT_EQ(iterate("nim:3 --size 12", 2), iterate("nim:3 --size 12", 0));
  EXPECT_NE(iterate("wythoff --size 150", 2), iterate("wythoff --size 150", 0));
  EXPECT_EQ(iterate("wythoff --size 150", 3), iterate("wythoff --size 150", 1));
  EXPECT_THAT(shell.out("nimbit star wythoff --size 150"), HasSubstr("steps 2\n"));

  // The complementary Beatty sequences of sqrt(2) and 2 + sqrt(2).
  std::string beatty;
  for (int n = 1; n < 150; ++n) {
    const int a = static_cast<int>(std::sqrt(2.0 * n * n));
    beatty += fmt::format("({0},{1})\n({1},{0})\n", a, a + 2 * n);
  }
  write_file(shell.path("beatty.txt"), beatty);
  EXPECT_EQ(iterate("@beatty.txt --size 150", 2), iterate("@beatty.txt --size 150", 0));
}

TEST(Star, AllStepsAsATableAndAsOnePicture) {
  const Shell shell;
  const std::string star = "nimbit star 2 --size 8 --misere --steps 1 --all-steps ";
  EXPECT_EQ(shell.out(star + "--format grid"), "0 0 1 0 0 0 0 0\n0 0 1 1 0 0 1 1\n");
  // Two stripes, the first on top, of cells 128 pixels wide.
  const Greys picture = read_png(shell.out(star + "--format png"));
  EXPECT_EQ(picture.at(64 + 3 * 128, picture.height - 12), 255);
  EXPECT_EQ(picture.at(64 + 3 * 128, 12), 0);
}

TEST(Star, OptionsThatDoNotGoTogether) {
  const Shell shell;
  shell.expect_failure("nimbit star 2 --size 9 --limit", 2, "--misere");
  shell.expect_failure("nimbit star 2 --size 9 --misere --limit --steps 2", 2, "--steps");
  shell.expect_failure("nimbit star 2 --size 9 --all-steps", 2, "-o FILE");
  shell.expect_failure("nimbit star wythoff --size 1e8", 2, "of memory");
}

// The P-positions of two heaps of Nim are the (k,k), and those of that game are Nim's moves.
// The P-positions of 1,3 are the even heaps, and those of that game are only 0 and 1.
TEST(Star, InNormalPlayAGameIsReflexiveIfItsSecondIterateIsItself) {
  const Shell shell;
  for (const std::string options : {"", " --steps 0", " --steps 3"}) {
    EXPECT_THAT(shell.out("nimbit star nim:2 --size 64" + options), HasSubstr("reflexive true"));
    EXPECT_THAT(shell.out("nimbit star 1,3 --size 64" + options), HasSubstr("reflexive false"));
  }
}

}  // namespace
}  // namespace nimbit::test
