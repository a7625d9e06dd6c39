// nimbit bfile against what the OEIS publishes (https://oeis.org, CC BY-SA 4.0).
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "host/base/numbers.hpp"
#include "host/oeis/catalogue.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

// For each A-number, its offset and first terms, as in "1: 3 5 11".
std::map<std::string, std::string> published_terms() {
  std::map<std::string, std::string> published;
  std::ifstream file(NIMBIT_SOURCE_DIR "/tests/oeis/first_terms.txt");
  for (std::string line; std::getline(file, line);) published[line.substr(0, 7)] = line.substr(8);
  return published;
}

TEST(Catalogue, DescribesEverySequenceInWords) {
  for (const Sequence& sequence : catalogue())
    EXPECT_THAT(std::string(sequence.description), HasSubstr(" ")) << sequence.name;
}

TEST(Bfile, OffsetsAndFirstTerms) {
  const auto published = published_terms();
  const Shell shell;
  for (const Sequence& sequence : catalogue()) {
    const std::string& terms = published.at(std::string(sequence.name));
    const auto count = std::ranges::count(terms, ' ');
    for (const char* backend : {"cpu", "reference"}) {
      EXPECT_EQ(shell.out(fmt::format("nimbit bfile {} --terms {} --backend {}", sequence.name,
                                      count, backend) +
                          R"( | awk 'NR == 1 {printf "%s:", $1} {printf " %s", $2}')"),
                terms)
          << sequence.name;
    }
  }
}

TEST(Bfile, EachListedCommandPrintsItsSequence) {
  const auto published = published_terms();
  const Shell shell;
  for (const Sequence& sequence : catalogue()) {
    const std::string command = replace_all(sequence.command(), "{n}", "4");
    SCOPED_TRACE(command);
    const std::vector<std::string_view> terms =
        split(published.at(std::string(sequence.name)), " ");
    if (sequence.job.find("{n}") != std::string_view::npos || !sequence.part.empty()) {
      // The terms of these stand among other numbers; that of A007297 is a sum of several.
      const std::string term(terms.at(sequence.name == "A007297" ? 1 : 5 - sequence.offset));
      EXPECT_EQ(shell.run(fmt::format("({}\n) | grep -cw {}", command, term)).code, 0);
      continue;
    }
    const char* field = command.ends_with("--first") ? "$1" : "$NF";
    const char* format = command.find("nimbit table") == 0 &&
                                 command.find("--format") == std::string::npos && field[1] != '1'
                             ? " --format bfile"
                             : "";
    EXPECT_EQ(
        shell.out(fmt::format("{}{} | awk 'NR <= 5 {{print {}}}' | xargs", command, format, field)),
        fmt::format("{}\n", fmt::join(std::span(terms).subspan(
                                          1, std::min<std::size_t>(5, terms.size() - 1)),
                                      " ")));
  }
}

TEST(Bfile, OtherFormatsAndAHeader) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit bfile A001913 --upto 30 --format data"), "7, 17, 19, 23, 29\n");
  EXPECT_EQ(shell.out("nimbit bfile A002186 --terms 3 --format data"), "0, 1, 2\n");
  EXPECT_THAT(shell.out("nimbit bfile A001913 --terms 2 --header --verify full | tee b001913.txt"),
              testing::MatchesRegex("# A001913: Primes.*\n# .* n = 1..2, .*\n# Verified in full.*\n"
                                    "# Command: nimbit bfile A001913 --header --terms 2 --verify "
                                    "full\n# Made by .*\n1 7\n2 17\n"));
  shell.expect_verdict("nimbit check b001913.txt", 0, "all 2 terms");
  shell.expect_failure("nimbit bfile A001913 --terms 2 --header --format gp", 2, "--header");
  shell.expect_failure("nimbit bfile A002371 --upto 9", 2, "list numbers");
  shell.expect_failure("nimbit bfile A086018 --terms 30", 2, "2^64");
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
    if (!std::filesystem::exists(folder + "/terms/b" + name.substr(1) + ".txt")) continue;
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

TEST(Bfile, OfUsualLengthHasEveryTermVerified) {
  for (const std::string entry : {"A137604 --terms 900", "A030193 --terms 300"})
    EXPECT_THAT(Shell().run("nimbit bfile " + entry).err,
                testing::ContainsRegex("all [0-9]+ [a-zA-Z ]+ verified"))
        << entry;
}

// The two terms are from PARI/GP.
TEST(Bfile, TheLeastPrimeOfEachIndex) {
  EXPECT_EQ(Shell().out("nimbit bfile A101208 --terms 1000 | sed -n '613p; $p'"),
            "613 23604179\n1000 649001\n");
}

TEST(Bfile, ListShowsTheCatalogue) {
  EXPECT_EQ(Shell().out("nimbit bfile --list | grep -c '^A[0-9]\\{6\\}  '"),
            std::to_string(catalogue().size()) + "\n");
}

}  // namespace
}  // namespace nimbit::test
