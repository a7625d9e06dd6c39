// Figures are read back with Poppler: their text, and where their marks lie.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

// The words of the figure, each after a space.
std::string words_of(const std::string& job) {
  return Shell().out("nimbit " + job +
                     " -o a.pdf && pdftotext -raw a.pdf - | tr -s '\\n\\f ' ' ' | sed 's/^/ /'");
}

void expect_words(const std::string& job, const std::vector<std::string>& phrases) {
  const std::string words = words_of(job);
  for (const std::string& phrase : phrases)
    EXPECT_THAT(words, HasSubstr(" " + phrase + " ")) << job;
}

TEST(Figures, HaveTheirTitlesLabelsAndTicks) {
  expect_words("table wythoff --size 64 --grundy",
               {"Grundy values of wythoff", "0 10 20 30 40 50 60", "Grundy value"});
  expect_words("table '(1,5) (5,1) (6,6)' --size 1e18",
               {"2×1017", "1018", "share of P-positions", "0.260"});
  expect_words("table '(2,1) (1,3)' --size 2e18 --window 1e18+100..1e18+140,7..30 --misere",
               {"x − 1018", "100 105 110", "Misère P-positions of (2,1) (1,3)"});
  expect_words("table nim:3 --size 1000 --every 100 --slice y=5 --grundy --value 3",
               {"0 200 400 600 800", "z", "y=5; in steps of 100", "other"});
  expect_words("table squares --size 1e5 --grundy --log",
               {"positions in a pixel", "values below 1 left out: 2781"});
  expect_words("sweep 2..1000 --stat coaches --histogram",
               {"coaches", "count", "Orbits, 2 ≤ m ≤ 1000"});
  expect_words("sweep 50 --stat m-30 --where m%2==1", {"−20", "where m%2==1"});
  expect_words("orders 1e6 --primes --count-at 10^n --log", {"count up to N", "106"});
  expect_words("census --largest 1..8 --stat period", {"game", "period", "250"});
  expect_words("star '(4,0) (0,3)' --size 60 --misere --all-steps",
               {"step 0", "step 5", "no move"});
  expect_words("star 4,9 --size 72 --misere --limit", {"the limit"});
}

TEST(Figures, NameWhatNarrowsThem) {
  expect_words("sweep 1000 --limit 50", {"limited to the first 50"});
  expect_words("census --largest 8 --stat period --limit 9", {"limited to the first 9"});
  expect_words("table kayles --max-heap 2 --size 9", {"heaps of 1 to 2 beans"});
  expect_words("table '(1,5) (5,1) (6,6)' --size 1e18 --line 0,0:1000003,77",
               {"sampled at scattered places,"});
}

TEST(Figures, TakeTheUsersTexts) {
  const std::string words = words_of(
      "sweep 99 --where 'm>1' --stat m%9 --log --title 'A <b> & c' --xlabel '' --ylabel rest");
  for (const char* kept : {" A <b> & c ", " rest ", "left out: 11"})
    EXPECT_THAT(words, HasSubstr(kept));
  for (const char* replaced : {"Orbits", "where", " m ", "m%9"})
    EXPECT_THAT(words, testing::Not(HasSubstr(replaced)));
  EXPECT_THAT(words_of("table nim:2 --size 9 --title ''"), testing::Not(HasSubstr("nim")));
  expect_words("table '(2,1) (1,3)' --size 2e18 --window 1e18+100..1e18+140,7..30 --xlabel heap",
               {"heap − 1018"});
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit table nim:2 --size 9 --ylabel y --format png | cksum"),
            shell.out("nimbit table nim:2 --size 9 --axes --format png | cksum"));
  shell.expect_failure("nimbit sweep 9 --title Orbits", 2, "for a figure");
  shell.expect_failure("nimbit sweep 9 -o a.pdf --xlabel $(printf %0201d 1)", 2, "200 bytes");
}

// Prints a letter for each of the 3 by 2 cells of the first picture in a.pdf, from the top left:
// white is W, and the other colours are a, b, ... from dark to light.
constexpr const char* kColoursOfCells = R"sh(
pdfimages a.pdf a; python3 -c '
import numpy
_, size, _, data = open("a-000.ppm", "rb").read().split(b"\n", 3)
width, height = map(int, size.split())
light = numpy.frombuffer(data, "u1").reshape(height, width, 3) @ [2, 7, 1]
cells = [light[height * (2 * y + 1) // 4, width * (2 * x + 1) // 6] for y in range(2) for x in range(3)]
print("".join("W" if cell == 2550 else "abcdef"[sorted(set(cells)).index(cell)] for cell in cells))'
)sh";

TEST(Figures, ShowOneStatisticOfTwoNumbersAsAPlane) {
  const std::string census = "census a,b --for a=1..3,b=3..4 --where 'a<b' --stat a+b";
  expect_words(census, {"a", "b", "a+b", "4 5 6 7"});
  EXPECT_EQ(Shell().out("nimbit " + census + " -o a.pdf" + kColoursOfCells), "bcdabW\n");
  EXPECT_EQ(Shell().out(std::string("nimbit table nim:2 --size 9 --window 2..6,1..3 --every 2 "
                                    "--stat grundy -o a.pdf") +
                        kColoursOfCells),
            "adcbcd\n");
  expect_words("table '(1,0) (0,1)' --size 3000x9 --stat x+outcome", {"mean x+outcome"});
}

// Prints, for the ticks `low` and `high` of the horizontal axis, where the first and the last dark
// column between the frame's sides lie on that scale.
constexpr const char* kDarkColumns = R"sh(
pdftotext -bbox a.pdf words.html; pdftoppm -r 720 -gray -singlefile a.pdf a
python3 -c '
import numpy, re, sys
low, high = (10 * sum(map(float, re.search(r"xMin=.([0-9.]+).*xMax=.([0-9.]+).*>%s<" % tick, open("words.html").read()).groups())) / 2 for tick in sys.argv[1:])
_, size, _, data = open("a.pgm", "rb").read().split(b"\n", 3)
dark = numpy.frombuffer(data, "u1").reshape(-1, int(size.split()[0])) < 160
frame = numpy.flatnonzero(dark.mean(1) > 0.6)
sides = numpy.flatnonzero(dark[frame[0]])
sides = sides[:numpy.append(numpy.diff(sides) > 1, True).argmax() + 1]
columns = sides[0] + 12 + numpy.flatnonzero(dark[frame[0] + 12:frame[-1] - 12, sides[0] + 12:sides[-1] - 12].any(0))
first, last = map(int, sys.argv[1:])
print(*(round(first + (at - low) / (high - low) * (last - first), 1) for at in columns[[0, -1]]))' )sh";

TEST(Figures, PutCellsAtTheirCoordinates) {
  const Shell shell;
  // The P-positions of this game are the multiples of 30. A cell is one unit wide.
  EXPECT_EQ(
      shell.out(fmt::format("nimbit table 1..29 --size 100 --window 20..70 -o a.pdf && {} 20 70",
                            kDarkColumns)),
      "29.5 60.5\n");
}

TEST(Figures, OfDenseDataStaySmallAndComeInEachFormat) {
  const Shell shell;
  for (const char* job :
       {"sweep 1e6", "table '(2,4) (3,0) (3,5) (4,1) (6,5)' --size 5000", "census --largest 16"}) {
    for (const auto& [options, start] : {std::pair{"--format pdf", "%PDF"},
                                         {"--format svg", "<?xml"},
                                         {"--format png --axes", "\x89PNG"}}) {
      const std::string file = shell.out(fmt::format("nimbit {} {}", job, options));
      EXPECT_THAT(file, testing::StartsWith(start));
      EXPECT_LT(file.size(), 1'500'000) << job << options;
    }
  }
}

TEST(Figures, KeepAUsersTextAsText) {
  const Shell shell;
  const std::string name = "'<a href=\"x\">&'$'\\xff'";
  EXPECT_THAT(
      shell.out(fmt::format("echo '(1,2)' >{0}; nimbit table @{0} --size 9 --format svg", name)),
      testing::Not(HasSubstr("<a ")));
  EXPECT_THAT(
      shell.out(fmt::format("nimbit table @{} --size 9 --format pdf | pdftotext - -", name)),
      HasSubstr("@<a href=\"x\">&"));
  EXPECT_THAT(words_of("table \"$(seq -s ' ' 1 3 2000)\" --size 9"), HasSubstr("…"));
}

TEST(Figures, OfNothingOrOfOnePointAreDrawn) {
  for (const char* job :
       {"sweep 9 --where 0", "sweep 9 --where 0 --histogram", "sweep 5..5",
        "sweep 1e4 --stat 0*m --log", "sweep 1e4 --stat 7+0*m", "table 1 --size 1",
        "table 9 --size 5 --grundy", "table '(9,9)' --size 5 --grundy",
        "table '(1,0)' --size 1e9x1 --window 1..1,0..0", "table 1,2 --size 10^1000",
        "sweep 2^63,1 --stat m*m,0-m*m", "sweep 1e4 --stat 'm^9*(-1)^m'"}) {
    EXPECT_THAT(words_of(job), testing::ContainsRegex("Orbits| of ")) << job;
  }
}

TEST(Figures, AreRefusedWhereThereIsNothingToDraw) {
  const Shell shell;
  for (const auto& [job, cause] : {std::pair{"sweep 9 --axes", "figure"},
                                   {"table wythoff --size 9 --log -o a.pdf", "--log"},
                                   {"sweep 9 --stat m,period,sum -o a.svg", "one statistic"},
                                   {"sweep 9 --shard 1/2 -o a.pdf", "--shard"},
                                   {"table nim:3 --size 9 -o a.pdf", "two dimensions"},
                                   {"sweep 9 --summary -o a.pdf", "pdf"},
                                   {"orbit 9 -o a.svg", "svg"},
                                   {"census --largest 3 -o a.png", "--axes"},
                                   {"solve 1,2 5 -o a.pdf", "pdf"}}) {
    shell.expect_failure(std::string("nimbit ") + job, 2, cause);
  }
  EXPECT_THAT(shell.names(), testing::IsEmpty());
}

TEST(Figures, NeedCairoOnlyOnceTheyAreDrawn) {
  const Shell shell;
  EXPECT_EQ(shell.out("LD_DEBUG=files nimbit sweep 9 -o a.png 2>&1 | grep -c cairo; true"), "0\n");
}

}  // namespace
}  // namespace nimbit::test
