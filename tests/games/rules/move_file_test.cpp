// Move files as people and spreadsheets save them.
#include <gmock/gmock.h>

#include "host/base/errors.hpp"
#include "host/games/rules/notation.hpp"
#include "tests/support/files.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

MoveSet read_as(const std::string& prefix, const std::string& content,
                const std::string& name = "moves.txt") {
  const ScratchFolder folder;
  write_file(folder.path(name), content);
  return parse_game(prefix + folder.path(name));
}

std::string utf16(const std::string& text, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char symbol : text)
    bytes += big_endian ? std::string{0, symbol} : std::string{symbol, 0};
  return bytes;
}

TEST(MoveFile, EveryWayOfSavingReadsTheSame) {
  for (const std::string& content :
       {std::string("2 1\n1 3\n"), std::string("\xEF\xBB\xBFx,y\r\n2,1\r\n1,3\r\n"),
        std::string("2\t1\r1\t3"), std::string("sep=;\nx;y\n2;1;;\n;;\n1;3;;\n"),
        std::string("# mine\n\n  2   1  # knight\n\n1 3\n\n"), std::string("(2, 1),\n(1, 3)\n"),
        std::string("\"x\",\"y\"\n\"2\",\"1\"\n\"1\",\"3\"\n"), std::string("2.0,1.0\n1.0,3.0\n"),
        std::string("0 0\n1 3\n2 1\n1 3\n"), std::string("2\u00A01\n1\u00A03\n"),
        std::string("\uFF12,\uFF11\n1,3\n"), utf16("2\t1\r\n1\t3\r\n", false),
        utf16("2 1\n1 3\n", true)}) {
    EXPECT_EQ(read_as("@", content).moves, (std::vector<Point>{{1, 3}, {2, 1}})) << content;
  }
  EXPECT_THAT(read_as("@", "0\n4\n").notes, testing::ElementsAre(HasSubstr("line 1: skipped")));
}

TEST(MoveFile, ADoubtfulLineIsNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1 2\n3\n", "line 2"},
      {"1\n2\nthree\n", "line 3"},
      {"1\n-2\n", "negative"},
      {"1,,2\n", "line 1: an entry is empty"},
      {"1\n2.5\n", "line 2"},
      {"1.000\n", "line 1"},
      {"1,000\n", "thousands"},
      {"1.2E+11\n", "rounded"},
      {"#N/A,1\n1,3\n", "line 1"},
      {"about 2,1\n1,3\n", "line 1"},
      {"y,x\n1,3\n", "order"},
      {"3-7\n", "joins plain numbers"},
      {",x,y\n0,2,1\n", "numbers the rows"},
      {"x,y,outcome\n0,0,1\n", "whole table"},
      {"(1 2 3 4 5 6 7 8 9)\n", "limit is 8"},
      {"99999999999999999999\n", "too large"},
      {"# nothing\n", "no moves"},
      {std::string("PK\3\4\0\0", 6), "not text"},
      {"# A000290\n1 1\n2 4\n", "terms:"},
      {"1 1\n2 4\n3 9\n4 16\n5 25\n6 36\n7 49\n8 64\n", "terms:"}};
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { read_as("@", entry.first); },
                testing::ThrowsMessage<Refusal>(HasSubstr(entry.second)))
        << entry.first;
  }
}

TEST(MoveFile, TheTermsOfABfile) {
  const MoveSet game = read_as("terms:", "# squares\r\n0 0\r\n1\t1\r\n2  4\r\n\r\n", "b000290.txt");
  EXPECT_EQ(game.moves, (std::vector<Point>{{1}, {4}}));
  EXPECT_EQ(game.last_term, 4);
  EXPECT_EQ(read_as("terms:", "1 5\n2 100000000000000000000000\n").last_term, kMaxU64);
  EXPECT_THAT([] { read_as("terms:", "1 5\n3 6\n"); },
              testing::ThrowsMessage<Refusal>(HasSubstr("line 2")));
}

}  // namespace
}  // namespace nimbit::test
