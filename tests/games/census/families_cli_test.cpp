// nimbit census with a family or a question
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

TEST(Families, PublishedPeriods) {
  const Shell shell;
  const std::string rows =
      '\n' + shell.out("nimbit census a,b,a+b --for a=1..13,b=a+1..30 --grundy --stat period");
  for (const char* row :
       {"1,2,3 4", "1,3,4 7", "2,5,7 22", "3,4,7 10", "4,7,11 15", "13,30,43 832"})
    EXPECT_THAT(rows, HasSubstr(fmt::format("\n{}\n", row)));
  // Flammenkamp's longest periods of symmetric sets of five moves.
  for (const auto& [largest, period] :
       {std::pair{25, 1036}, {29, 4896}, {32, 8530}, {56, 1400106}, {66, 8265820}}) {
    EXPECT_THAT(shell.out(fmt::format("nimbit census --symmetric --moves 5 --largest {} --summary",
                                      largest)),
                HasSubstr(fmt::format("period max {}\n", period)));
  }
}

TEST(Families, SetsAreThoseThatPythonLists) {
  const Shell shell;
  write_file(shell.path("sets.py"), R"(
from itertools import combinations, product
for n in range(1, 10):
    for k in range(n):
        for rest in combinations(range(1, n), k):
            if all(n - a in rest for a in rest):
                print(",".join(map(str, rest + (n,))))
for moves in combinations(list(product(range(4), repeat=2))[1:], 3):
    if max(map(max, moves)) >= 2:
        print(",".join(str(move).replace(" ", "") for move in moves))
)");
  const std::string expected = shell.out("python3 sets.py | sort");
  const std::string vectors = "nimbit census --heaps 2 --moves 3 --largest 2..3 --stat largest";
  for (const char* symmetric :
       {"nimbit census --symmetric --largest 1..9",
        "for k in $(seq 9); do nimbit census --symmetric --largest 1..9 --moves $k; done"})
    EXPECT_EQ(shell.out(fmt::format("({}; {}) | cut -d' ' -f1 | sort", symmetric, vectors)),
              expected);
}

TEST(Families, RowsAreThoseOfTheGamesOneAtATime) {
  const Shell shell;
  write_file(shell.path("singly.sh"), R"(
value() { sed -n "s/^$1 //p"; }
while read -r game _; do
  case $1 in
  period) echo "$game" $(nimbit period "$game" $2 | value '\(pre\)\?period') ;;
  table) echo "$game" $(nimbit table "$game" $2 --summary | value p_positions) ;;
  star) echo "$game" $(nimbit star "$game" $2 | value '\(steps\|moves\)') ;;
  esac
done
)");
  const std::vector<std::array<const char*, 3>> cases{
      {"a,b,a+b --for a=1..2,b=61..63", "period", "--grundy"},
      {"3,a,70000 --for a=4..5", "period", "--misere"},
      {"--heaps 2 --moves 2 --largest 1", "table", "--size 9x70 --misere"},
      {"'(1,0) (0,1) (-a,b)' --for a=0..2,b=2..3", "table", "--size 12 --misere"},
      {"mark:t+1 --for t=1..3 --stat p_positions", "table", "--size 99 --misere"},
      {"--octal 1 --stat p_positions", "table", "--size 12 --misere"},
      {"--octal 1 --limit 3", "period", "--misere"},
      {"--octal 1 --limit 5", "period", ""},
      {"--heaps 3 --moves 6 --largest 1", "table", "--size 9"},
      {"'(a,1) (0,3)' --for a=1..2", "table", "--size 1000"},
      {"'(k,0) (0,k) (k,l : k<=l<a*k+2)' --for a=1..3", "table", "--size 30"},
      {"'(a,0) (0,3)' --for a=2..4 --stat star_steps,star_moves", "star", "--size 20 --misere"},
      {"a,7 --for a=1..4 --stat star_steps,star_moves", "star", "--size 90"}};
  for (const auto& [games, command, options] : cases) {
    const std::string singly = shell.out(fmt::format("nimbit census {} {} | bash singly.sh {} '{}'",
                                                     games, options, command, options));
    EXPECT_NE(singly, "");
    std::vector<std::string> ways{"nimbit census --backend cpu",
                                  "nimbit census --backend reference"};
    if (shell.run("command -v nimbit_emulated").code == 0)
      ways.emplace_back("nimbit_emulated census --backend cuda");
    for (const std::string& how : ways)
      EXPECT_EQ(shell.out(fmt::format("{} {} {}", how, games, options)), singly)
          << how << ' ' << games;
  }
}

// The periods are from Winning Ways. That of 0.16 is 149459, and those of 0.6 and of Grundy's game
// are not known.
TEST(Families, OctalGames) {
  const Shell shell;
  const std::string rows = shell.out("nimbit census --octal 2 --grundy --size 2000");
  EXPECT_EQ(std::ranges::count(rows, '\n'), 63);
  EXPECT_THAT(rows, testing::StartsWith("octal:0.01 "));
  EXPECT_THAT(rows, EndsWith("\noctal:0.77 12 71\n"));
  for (const char* row : {"0.07 34 53", "0.16 0 0", "0.3 2 0", "0.45 20 498", "0.6 0 0"})
    EXPECT_THAT(rows, HasSubstr(fmt::format("\noctal:{}\n", row)));
  // Guy and Smith's theorem needs 2 * 71 + 2 * 12 + 2 heaps for Kayles.
  write_file(shell.path("list"), "game\n\"1,3,4\"\nKayles\ngrundy\nmark:2\n");
  EXPECT_EQ(shell.out("nimbit census games:list --grundy --size 168"),
            "1,3,4 7 0\noctal:0.77 12 71\ngrundy 0 0\nmark:2 0 0\n");
  EXPECT_THAT(shell.out("nimbit census games:list --grundy --size 167"),
              HasSubstr("octal:0.77 0 0"));
  EXPECT_EQ(shell.out("for i in 1 2; do nimbit census --octal 2 --grundy --size 2000 --shard $i/2 "
                      "-o part$i; done; nimbit merge part?"),
            rows);
}

TEST(Families, SectorsAndBlocksTellRegularGames) {
  const Shell shell;
  write_file(shell.path("two"), "(1,5) (5,1) (6,6)\n(2,4) (3,0) (3,5) (4,1) (6,5)\n");
  EXPECT_EQ(
      shell.out("nimbit census games:two --size 1e9 --stat 'sectors>0,blocks>0' | cut -d' ' -f2-"),
      "1 1\n0 0\n");
  EXPECT_EQ(
      shell.out("nimbit census games:two --stat sectors --limit 1 --format data"),
      shell.out(
          "nimbit strategy '(1,5) (5,1) (6,6)' --summary --json | grep -o '\"lattice\"' | wc -l"));
}

TEST(Families, QuestionsAgreeWithThePlainCensus) {
  const Shell shell;
  const std::string census = "nimbit census --largest 1..9 --grundy";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--stat period,preperiod", "cat"},
      {"--where 'preperiod>0' --limit 7", "awk '$3 > 0 && n++ < 7'"},
      {"--stat period,preperiod --records", "awk '$2 > most {most = $2; print}'"},
      {"--first", "awk '!seen[$2]++'"},
      {"--histogram", "cut -d' ' -f2 | sort -n | uniq -c | awk '{print $2, $1}'"},
      {"--stat period-2*preperiod --offset 3", "awk '{print NR + 2, $2 - 2 * $3}'"},
      {"--stat move_count,largest,period",
       "awk '{n = split($1, moves, \",\"); print $1, n, moves[n], $2}'"}};
  for (const auto& [options, filter] : cases) {
    const std::string expected = shell.out(fmt::format("{} | {}", census, filter));
    for (const char* verify : {"off", "cross", "full"})
      EXPECT_EQ(shell.out(fmt::format("{} {} --verify {}", census, options, verify)), expected)
          << options;
    EXPECT_EQ(
        shell.out(fmt::format(
            "for i in 1 2 3; do {} {} --shard $i/3 -o part$i --force; done; nimbit merge part?",
            census, options)),
        expected)
        << options;
  }
  EXPECT_EQ(shell.out(census + " --summary --stat period,preperiod"),
            shell.out(census + " --summary"));
}

TEST(Families, FormatsAreReadByTheirPrograms) {
  const Shell shell;
  const std::string census =
      "nimbit census '(a,0) (0,1)' --for a=1..3 --where a!=2 --size 2 --stat a,p_positions";
  EXPECT_EQ(shell.out(census + " --format csv"),
            "moves,a,p_positions\n\"(0,1),(1,0)\",1,2\n\"(0,1),(3,0)\",3,2\n");
  EXPECT_EQ(shell.out(census + " --format gp -o m.gp && echo 'print(read(\"m.gp\")[2,])' | gp -q"),
            "[[[0, 1], [3, 0]], 3, 2]\n");
  EXPECT_EQ(
      shell.out(census +
                " -o m.npy && python3 -c 'import numpy; print(numpy.load(\"m.npy\").tolist())'"),
      "[(1, 1, 2), (3, 3, 2)]\n");
  EXPECT_EQ(shell
                .run("for i in 1 2; do " + census +
                     " --format npy --shard $i/2 -o p$i; done; nimbit merge p? | cmp - m.npy")
                .code,
            0);
  shell.expect_failure("nimbit merge p? --format csv", 2, "use npy");
}

TEST(Families, AListOfGamesAsPeopleSaveIt) {
  const Shell shell;
  for (const char* text :
       {"2,5,7\n1..3\n", "2,5,7,\n,,,\n1,2,3,3\n", "\xEF\xBB\xBF# mine\r\n\r\n[2, 5, 7]\r\n{1,2,3}",
        "\"2,5,7\"\n\"1,2,3\"\n", "'7 5 2',\n'S = \\{1,\u00A02,3\\}'  # Nim modulo 4\n"}) {
    write_file(shell.path("list"), text);
    EXPECT_EQ(shell.out("nimbit census games:list --grundy"), "2,5,7 22 0\n1,2,3 4 0\n") << text;
  }
  write_file(shell.path("list"), "1,2\n\n0,3\n");
  shell.expect_failure("nimbit census games:list", 2, "line 3");
}

TEST(Families, ABadMemberIsNamedAfterTheRowsBeforeIt) {
  const Shell shell;
  const Exit bad = shell.run("nimbit census 3-a,4 --for a=1..5 --stat largest");
  EXPECT_EQ(bad.code, 2);
  EXPECT_EQ(bad.out, "2,4 4\n1,4 4\n");
  EXPECT_THAT(bad.err, HasSubstr("at a = 3: the game '3-3,4' has the zero move"));
  EXPECT_EQ(shell.out("nimbit census 3-a,4 --for a=1..5 --stat largest --where 'a<3'"), bad.out);
  EXPECT_THAT(shell.out("nimbit census 2a,a^2 --for a=3..5 --stat a"), EndsWith("\n10,25 5\n"));
}

TEST(Families, Refusals) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a,b", "--for"},
      {"--for a=1..3", "a game with parameters"},
      {"a --for a=1..3 --largest 4", "give those or a family"},
      {"--octal 2 --largest 4", "give those or --octal"},
      {"a --for a=1..3 --octal 2", "give it or a family"},
      {"--octal 22", "21"},
      {"--octal 1 --stat move_count", "for subtraction games"},
      {"'(1,0) (-a,1)' --for a=1..2 --stat period", "lattice game"},
      {"k --for k=1..3", "means something else"},
      {"period --for period=1..3", "means something else"},
      {"a,b --for a=1..b,b=1..3", "no earlier parameter"},
      {"a --for a=5..3", "no game"},
      {"1,2 --for a=1..3", "none of the parameters"},
      {"a,b,c --for a=1..1e9,b=1..1e9,c=1..2", "2^22"},
      {"a --for a=1..3 --stat '1/(a-1)'", "at a = 1"},
      {"a --for a=1..3 --stat order", "not a statistic"},
      {"a --for a=1..3 --size 9", "depends on --size"},
      {"a*k^2 --for a=1..3", "infinitely many"},
      {"--heaps 2 --moves 2 --largest 2", "add --size"},
      {"--heaps 2 --moves 2 --largest 2 --stat period", "one heap"},
      {"--heaps 2 --moves 30 --largest 99 --size 9", "2^63"},
      {"--heaps 2 --symmetric --largest 2", "one heap"},
      {"--symmetric --moves 4 --largest 7", "no such set"},
      {"games:missing", "cannot read"}};
  const Shell shell;
  for (const auto& [arguments, reason] : cases)
    shell.expect_failure("nimbit census " + arguments, 2, reason);
}

TEST(Families, TheWythoffGameWithTwoParameters) {
  // Fraenkel's P-positions of the (2,2)-Wythoff game.
  EXPECT_EQ(Shell().out("nimbit table '(k,0) (0,k) (k,l : k<=l<2k+2) (l,k : k<=l<2k+2)' --size "
                        "7x30 --format positions | awk '$1 < $2'"),
            "1 4\n2 8\n3 12\n5 18\n6 22\n");
}

}  // namespace
}  // namespace nimbit::test
