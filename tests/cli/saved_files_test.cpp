// Files as people, Windows and spreadsheets save them give the result of the clean file, or a
// message that names the cause.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

struct KindOfFile {
  std::string header;
  std::string rows;
  std::string job;  // reads the file f
  std::string result;
};

// The P-positions of Wythoff's game are (0,0), (1,2), (3,5), ..., and their mirror images. The
// other results are the periods of {2,5,7} and {1,2,3}, orders of 2, and the first terms of
// A030193.
std::vector<KindOfFile> kinds_of_file() {
  return {
      {"move", "2\n5\n7\n", "period @f --grundy | head -n 1", "period 22\n"},
      {"x,y", "1,0\n0,1\n", "table @f --size 2", "1 0\n0 1\n"},
      {"x,y", "1,2\n5,3\n", "solve wythoff @f | head -n 1", "outcome P\n"},
      {"N", "11\n7\n1001\n", "orders @f", "11 10\n7 3\n1001 60\n"},
      {"a,b,c", "2,5,7\n1,2,3\n", "census games:f --grundy", "2,5,7 22 0\n1,2,3 4 0\n"},
      {"n,a(n)", "1,1\n2,4\n3,9\n", "table terms:f --size 10 --format positions", "0\n2\n5\n7\n"}};
}

TEST(SavedFiles, OfEveryKindGiveTheCleanResult) {
  const Shell shell;
  for (const KindOfFile& kind : kinds_of_file()) {
    write_file(shell.path("clean"), kind.header + '\n' + kind.rows);
    for (const std::string save :
         {"cat", "tail -n +2", "gzip", R"(sed '1s/^/\xef\xbb\xbf/; s/$/\r/')", R"(tr '\n' '\r')",
          R"(tr , '\t' | sed 's/$/\r/' | iconv -t UTF-16)",
          R"({ printf '\376\377'; iconv -t UTF-16BE; })", R"({ cat; printf '\032'; })",
          "head -c -1", "tr , ';' | sed '1isep=;'", "tr , ' '", R"(sed 's/,/\xc2\xa0/g')",
          R"(sed 's/[^,]\+/"&"/g')", "sed 's/,/, /g; s/^/  /'",
          "sed '1iMy results of 12 March,,' | sed 's/$/,,/; 1a,,,,'", "sed 'G; 2s/$/# a remark/'",
          R"(sed '2,$s/[0-9]\+/&.0/g')"}) {
      EXPECT_EQ(shell.out(fmt::format("({}) <clean >f; nimbit {}", save, kind.job)), kind.result)
          << save << ", for " << kind.job;
    }
  }
}

TEST(SavedFiles, ARoundNumberAsRWritesItIsExact) {
  const Shell shell;
  for (const KindOfFile& kind : kinds_of_file()) {
    write_file(shell.path("clean"), kind.header + '\n' + kind.rows);
    const auto with_last = [&](const char* entry) {
      return shell.out(fmt::format("sed '$s/[0-9]*$/{}/' clean >f; nimbit {}", entry, kind.job));
    };
    EXPECT_EQ(with_last("1e+05"), with_last("100000")) << kind.job;
  }
}

TEST(SavedFiles, OfEveryKindNameADamagedLine) {
  const Shell shell;
  for (const KindOfFile& kind : kinds_of_file()) {
    write_file(shell.path("clean"), kind.header + '\n' + kind.rows);
    for (const std::string entry : {"1.23457E+11", "1E+11", "2024-11-12", "12/4", "12-Nov", "n/a",
                                    "#N/A", "NaN", "1.000", "007", "2.5", "50%"}) {
      for (const int line : {2, 3}) {
        SCOPED_TRACE(entry + ", for " + kind.job);
        shell.expect_failure(
            fmt::format("set -o pipefail; sed '{}s|[0-9]*$|{}|' clean >f; nimbit {}", line, entry,
                        kind.job),
            2, fmt::format("line {}", line));
      }
    }
  }
}

TEST(SavedFiles, ALineThatIsNeitherDataNorAHeadingIsNamed) {
  const Shell shell;
  const std::vector<std::array<std::string, 3>> cases{
      {"n,p,note\n1,7,\n2,11,\n", "orders @f", "several columns"},
      {"n,p\n1,7\n", "orders @f", "several columns"},
      {"1,7,\n2,11,\n", "orders @f", "several columns"},
      {"10^12 +39\n", "orders @f", "line 1"},
      {"heap\nn/a\n7\n", "solve kayles @f", "line 2"},
      {"heap\nnot known\n7\n", "solve kayles @f", "line 2"},
      {"2024-11-12\n", "orders @f", "line 1"},
      {"l7\n19\n", "orders @f", "line 1: 'l7'"},
      {"O\n5\n", "solve kayles @f", "line 1"},
      {"My heaps\nn/a\n7\n", "solve kayles @f", "line 2"},
      {"N=17\n5\n", "solve kayles @f", "line 1"},
      {"heap 17\n5\n", "solve kayles @f", "line 1"},
      {"k^2\n5\n", "period @f", "line 1"},
      {"My game\nas of today\nx,y\n1,2\n", "table @f --size 9", "line 3"},
      {"x,y\n2,\n5,\n", "table @f --size 9", "line 2: an entry is empty"},
      {"x y z\n2 1\n", "table @f --size 9", "line 2: '2 1' does not have the 3 columns"},
      {"[2, 5, 7]\n", "table @f --size 9", "write (2,5,7) for one, or put each on a line"},
      {"{2, 5, 7}\n", "table @f --size 9", "braces"},
      {"\"1,500\"\n\"2,500\"\n", "table @f --size 9", "line 1"},
      {"id;moves\n1;\"2,5,7\"\n", "census games:f", "line 2"},
      {"a,b,c\n2,,7\n", "census games:f", "empty entry"},
      {"sqares\nk^2,3\n", "census games:f --size 9 --stat p_positions", "line 1: 'sqares'"},
      {"wythoff\n1,2\n2,1\n", "table @f --size 9",
       "line 1: 'wythoff' may be a heading or more moves"},
      {"k,k\n1,2\n2,1\n", "table @f --size 9", "line 1"},
      {"kayles\n1,2\n", "census games:f --stat largest", "line 1"},
      {"1.23457E+11,5\n", "census games:f", "rounded"},
      {std::string("2\0\n\0", 4), "period @f", "not text"},
      {"a(n),n\n3,1\n5,2\n", "check f --as A001122", "wrong order"}};
  for (const auto& [text, job, cause] : cases) {
    SCOPED_TRACE(text);
    write_file(shell.path("f"), text);
    shell.expect_failure("nimbit " + job, 2, cause);
  }
  shell.expect_failure("seq 99999 | gzip | head -c 9999 >c; nimbit period @c", 2, "cut short");
}

TEST(SavedFiles, ColumnsInAnotherOrderAreRefused) {
  const Shell shell;
  for (const std::string header :
       {"y,x", "Y,X", "x2,x1", "dy,dx", "heap 2,heap 1", "y (beans);x (beans)", "\"y\",\"x\""}) {
    write_file(shell.path("f"), header + "\n5,3\n");
    shell.expect_failure("nimbit solve '(1,0) (0,2)' @f", 2, "line 1: the columns");
    shell.expect_failure("nimbit table @f --size 9", 2, "line 1: the columns");
  }
}

TEST(SavedFiles, AHeadingIsNamedAndAGameIsNone) {
  const Shell shell;
  write_file(shell.path("f"), "game\nsquares\n\"k^2,2\"\n");
  const Exit census = shell.run("nimbit census games:f --size 8 --stat p_positions");
  EXPECT_EQ(census.out, "squares 4\nk^2,2 3\n");
  EXPECT_THAT(census.err, HasSubstr("line 1: took 'game' for a heading"));
  EXPECT_EQ(shell.out("tail -n +2 f >g; nimbit census games:g --size 8 --stat p_positions"),
            census.out);
}

TEST(SavedFiles, ABfileServesOnlyUpToItsLastTerm) {
  const Shell shell;
  static_cast<void>(shell.out("seq 100 | awk '{print $1, $1 * $1}' >f"));
  EXPECT_EQ(shell.out("nimbit table terms:f --size 10001"),
            shell.out("nimbit table squares --size 10001"));
  EXPECT_EQ(shell.out("nimbit solve terms:f 10000"), shell.out("nimbit solve squares 10000"));
  for (const std::string job :
       {"table terms:f --size 10002", "table terms:f --size 1e5 --summary", "solve terms:f 5 10001",
        "star terms:f --size 1e5", "period terms:f", "strategy terms:f"})
    shell.expect_failure("nimbit " + job, 2, "only up to its last term, 10000");
}

TEST(SavedFiles, AListOfGamesIsNotKeptExpanded) {
  // Expanded, these games would take 300 MB.
  EXPECT_EQ(Shell().out("seq -f '1..%g' 3000 >f; ulimit -d 200000; nimbit census games:f "
                        "--stat move_count --summary --threads 1 | head -n 2"),
            "count 3000\nmove_count sum 4501500\n");
}

// The file is read in pieces of 64 KiB, and this character has one half in each.
TEST(SavedFiles, ASurrogatePairAcrossTwoPieces) {
  const Shell shell;
  write_file(shell.path("f"), "#" + std::string(32765, ' ') + "\U0001F600\n3\n");
  shell.expect_verdict("iconv -f UTF-8 -t UTF-16 <f >g; nimbit period @g", 0, "period 6");
}

}  // namespace
}  // namespace nimbit::test
