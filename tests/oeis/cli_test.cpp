// nimbit bfile against what the OEIS publishes (https://oeis.org, CC BY-SA 4.0).
#include <gmock/gmock.h>

#include <filesystem>

#include "host/oeis/catalogue.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

TEST(Bfile, OffsetsAndFirstTerms) {
  const std::map<std::string, std::string> published{
      {"A000201", "1: 1 3 4 6 8 9 11 12"},
      {"A001122", "1: 3 5 11 13 19 29 37 53"},
      {"A001581", "1: 4 10 14 20 24 30 36 40"},
      {"A001950", "1: 2 5 7 10 13 15 18 20"},
      {"A002251", "0: 0 2 1 5 7 3 10 4"},
      {"A002326", "0: 1 2 4 3 6 10 12 4"},
      {"A003558", "0: 1 1 2 3 3 5 6 4"},
      {"A004481", "0: 0 1 1 2 2 2 3 0"},
      {"A014586", "0: 0 1 0 1 2 0 1 0"},
      {"A014588", "0: 0 1 2 3 0 1 2 3"},
      {"A014589", "0: 0 0 1 1 2 2 3 3"},
      {"A019509", "0: 0 1 0 1 0 1 2 3"},
      {"A025043", "1: 0 1 9 10 25 34 35 49"},
      {"A030193", "0: 0 2 5 7 10 12 15 17"},
      {"A054639", "1: 1 2 3 5 6 9 11 14"},
      {"A096259", "1: 1 2 6 24 70 180 294 112"},
      {"A105874", "1: 5 7 13 23 29 37 47 53"},
      {"A135303", "1: 1 1 1 1 1 1 1 2"},
      {"A137604", "1: 1 2 3 6 7 15 21 14"},
      {"A137605", "1: 0 1 1 2 2 4 5 3"},
      {"A137606", "1: 1 2 3 4 6 7 10 12"},
      {"A137607", "0: 361 180 90 45 338 169 276 138"},
      {"A216371", "1: 3 5 7 11 13 19 23 29"},
      {"A224839", "1: 1 3 6 8 11 13 16 18"},
      {"A229764", "0: 0 1 0 2 1 2 0 1"},
      {"A036554", "1: 2 6 8 10 14 18 22 24"},
      {"A145204", "1: 0 3 6 12 15 21 24 27"},
      {"A171945", "1: 1 4 6 10 14 16 18 22"},
      {"A171949", "1: 0 4 8 12 20 24 28 36"},
      {"A002186", "0: 0 1 2 3 1 4 3 2"},
      {"A002187", "0: 0 1 1 2 0 3 1 1"},
      {"A002188", "0: 0 0 0 1 0 2 1 0"},
      {"A008793", "0: 1 2 20 980 232848 267227532 1478619421136 39405996318420160"},
      {"A006366", "0: 1 2 5 20 132 1452 26741 826540"},
      {"A051255", "0: 1 1 2 11 170 7429 920460 323801820"},
      {"A181119",
       "0: 1 2 84 81796 1844536720 962310111888300 11608208114358751650000 "
       "3236574482779383546336417240000"},
      {"A007297", "1: 1 1 4 23 156 1162 9192 75819"},
      {"A127537", "2: 1 0 3 1 0 0 12 9"},
      {"A266756", "0: 0 0 1 1 0 2 1 3"},
      {"A297963", "0: 0 1 4 25 28 29 75 103"}};
  const Shell shell;
  for (const Sequence& sequence : catalogue()) {
    const std::string name(sequence.name);
    for (const char* backend : {"cpu", "reference"}) {
      EXPECT_EQ(shell.out("nimbit bfile " + name + " --terms 8 --backend " + backend +
                          R"( | awk 'NR == 1 {printf "%s:", $1} {printf " %s", $2}')"),
                published.at(name));
    }
  }
}

// The SHA-256 of each whole official b-file, and how that file lays out its lines.
TEST(Bfile, WholeFilesHaveThePublishedHashes) {
  struct Published {
    std::string job, layout, hash;
  };
  const std::string blank_lines = R"( END {printf "\n\n\n\n\n\n\n"})";
  const std::vector<Published> files{
      {"A137605 --terms 10000", R"({printf "%-6d %d\n", $1, $2})" + blank_lines,
       "c4bc9e297908f86dcf2549333fd1be1c6ecc3668648c27c215215617573c9077"},
      {"A137606 --terms 2354", R"({printf "%-5d %d\n", $1, $2})" + blank_lines,
       "a947d094088e4b8c891ebe1a5ebe676e824b0686abe531de41b3a55d9f16b7c8"},
      {"A105874 --terms 10000", "1",
       "f393dd6a5afb45901683529f4f940b9b717dd1809fc17556f8d035a05fe03a2e"},
      {"A003558 --terms 1001", "1",
       "535ab48328c1f7d2b2350279e056afaec07910a87d62736540819e7cb655910f"},
      {"A014586 --terms 10001", "1",
       "931eb17bcf07d057955b4b21f68683a5d7741a507e2f2a19c693a1f59b1e19c5"},
      {"A030193 --terms 61300", "1",
       "5ae7b8748744d84f1c7a63dba8d6e73363f1dca8450a2933f13abd3f18626ec7"},
      {"A004481 --terms 5050", R"({printf "%s%s", (NR > 1 ? "\n" : ""), $0})",
       "ead80f923eaab3009b21b9ed94d8844805222437306ceeed01d243c9c595544a"},
      {"A002187 --terms 1001", "1",
       "174141b1084cf719c15a54ce57e5d3c9e63bb2de166fa4420261d1f688b7b1c0"},
      {"A145204 --terms 10000", "1",
       "98fb49f04733bf717836e5381c022abbfcdc24d1d920c415aa0ae799e9554f6a"},
      {"A002326 --terms 10001", "1;" + blank_lines,
       "a0f37f3806b3abe8614d66a566af1a2460fe7b4a32e10dbfa226757a4f2bd791"}};
  const Shell shell;
  for (const Published& file : files) {
    EXPECT_EQ(shell.out("nimbit bfile " + file.job + " | awk '" + file.layout + "' | sha256sum"),
              file.hash + "  -\n")
        << file.job;
  }
}

TEST(Bfile, EveryTermPrintedInItsEntry) {
  const std::string folder = oeis_folder();
  if (folder.empty()) GTEST_SKIP() << "NIMBIT_OEIS_DIR names no folder of OEIS files";
  const Shell shell;
  for (const Sequence& sequence : catalogue()) {
    const std::string name(sequence.name);
    const std::string terms =
        shell.out("grep -v '^#' '" + folder + "/terms/b" + name.substr(1) + ".txt'");
    EXPECT_EQ(shell.out("nimbit bfile " + name + " --terms " +
                        std::to_string(std::ranges::count(terms, '\n'))),
              terms);
  }
  EXPECT_TRUE(shell.out("nimbit bfile A001122 --terms 10000") ==
              shell.out("grep -v '^#' '" + folder + "/saved/b001122.txt'"));
}

TEST(Bfile, UptoIncludesItsBound) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit bfile A001122 --upto 11"), "1 3\n2 5\n3 11\n");
  EXPECT_EQ(shell.out("nimbit bfile A001122 --upto 10"), "1 3\n2 5\n");
  EXPECT_EQ(shell.out("nimbit bfile A030193 --upto 7"), "0 0\n1 2\n2 5\n3 7\n");
  EXPECT_EQ(shell.out("nimbit bfile A000201 --upto 6"), "1 1\n2 3\n3 4\n4 6\n");
  EXPECT_EQ(shell.out("nimbit bfile A001950 --upto 7"), "1 2\n2 5\n3 7\n");
  EXPECT_EQ(shell.out("nimbit bfile a54639 --upto 5 | tail -n 1"), "4 5\n");
}

TEST(Bfile, IndicesRunOnAcrossThreads) {
  const Exit outcome = Shell().run(
      "nimbit bfile A137606 --upto 1e7 --threads 5 | awk '$1 != NR {exit 1} END {print NR}'");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.out, "713156\n");
  EXPECT_THAT(outcome.err, HasSubstr("the OEIS usually takes"));
}

TEST(Bfile, ListShowsTheCatalogue) {
  EXPECT_EQ(Shell().out("nimbit bfile --list | grep -c '^A[0-9]\\{6\\}  '"),
            std::to_string(catalogue().size()) + "\n");
}

}  // namespace
}  // namespace nimbit::test
