// nimbit table, in each format.
#include <gmock/gmock.h>

#include "tests/support/greys.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

// Its Grundy value is x mod 2 XOR y mod 3, as it is the sum of the games {1} and {1,2}.
const std::string kSumGame = "nimbit table '(1,0) (0,1) (0,2)' ";

TEST(Table, TextFormats) {
  const Shell shell;
  EXPECT_EQ(shell.out("nimbit table 1,2 --size 4"), "0 1\n1 0\n2 0\n3 1\n");
  EXPECT_EQ(shell.out("nimbit table 1,2 --size 4 --misere"), "0 0\n1 1\n2 0\n3 0\n");
  EXPECT_EQ(shell.out(kSumGame + "--size 2x4 --grundy"), "0 1 2 0\n1 0 3 1\n");
  EXPECT_EQ(shell.out(kSumGame + "--size 2x4 --format positions"), "0 0\n0 3\n1 1\n");
  EXPECT_EQ(shell.out(kSumGame + "--size 2 --grundy --format csv"),
            "x,y,grundy\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n");
  EXPECT_EQ(shell.out(kSumGame + "--size 3x9 --grundy --format bfile"),
            "0 0\n1 1\n2 1\n3 0\n4 0\n5 2\n");
  EXPECT_EQ(shell.out("nimbit table '(1,0,0) (0,1,1)' --size 2"), "0 0 0\n0 0 1\n0 1 0\n1 1 1\n");
  EXPECT_EQ(shell.out("nimbit table '(1,0,0)' --size 2x1x2 --format grid"), "1 1\n\n0 0\n");
  EXPECT_EQ(shell.out("nimbit table \"$(printf '(0,%d)' {1..10})\" --size 1x12 --grundy"),
            " 0  1  2  3  4  5  6  7  8  9 10  0\n");
}

TEST(Table, Npy) {
  const Shell shell;
  const auto file = [](const std::string& fields, const std::string& data) {
    std::string header = std::string("\x93NUMPY\x01\0\x76\0", 10) + fields;
    header.resize(127, ' ');
    return header + "\n" + data;
  };
  EXPECT_EQ(
      shell.out(kSumGame + "--size 2x3 --format npy"),
      file("{'descr': '|b1', 'fortran_order': False, 'shape': (2, 3), }", {1, 0, 0, 0, 1, 0}));
  EXPECT_EQ(
      shell.out(kSumGame + "--size 2x3 --grundy -o g.npy && cat g.npy"),
      file("{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3), }", {0, 1, 2, 1, 0, 3}));
  EXPECT_EQ(shell.out(kSumGame + "--size 2x10 --format npy --packed"),
            file("{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2), }",
                 {'\x92', '\x40', '\x49', 0}));
  std::string heap;
  for (int n = 0; n < 257; ++n) heap += {static_cast<char>(n % 256), static_cast<char>(n / 256)};
  EXPECT_EQ(shell.out("nimbit table $(seq -s, 256) --size 257 --grundy --format npy"),
            file("{'descr': '<u2', 'fortran_order': False, 'shape': (257,), }", heap));
}

TEST(Table, PackedRowsAreWholeAcrossPiecesOfWork) {
  // Every third cell: the bytes 92 49 24 over and over, and a last byte of one cell.
  std::string expected;
  while (expected.size() < 3'000'000) expected += "\x92\x49\x24";
  EXPECT_TRUE(Shell()
                  .out("nimbit table '(0,1) (0,2)' --size 2x24000001 --format npy --packed")
                  .substr(128) == expected + "\x80" + expected + "\x80");
}

TEST(Table, ASmallPictureIsScaledUpWithYUpwards) {
  const Greys picture = read_png(Shell().out(kSumGame + "--size 2x4 --format png"));
  ASSERT_EQ(picture.width, 512);
  ASSERT_EQ(picture.height, 1024);
  for (unsigned x = 0; x < 2; ++x) {
    for (unsigned y = 0; y < 4; ++y) EXPECT_EQ(picture.at(256 * x, 256 * y), x == y % 3 ? 0 : 255);
  }
}

TEST(Table, ALargePictureShowsDensity) {
  // Each pixel holds three cells of a row, one of them P. A single density is mid-grey.
  const Greys picture =
      read_png(Shell().out("nimbit table '(0,1) (0,2)' --size 20x12288 --format png"));
  EXPECT_EQ(picture.height, 4096);
  EXPECT_THAT(picture.pixels, testing::Each(127));
}

TEST(Table, GrundyColoursGrowLighter) {
  const Greys picture =
      read_png(Shell().out("nimbit table $(seq -s, 15) --size 16 --grundy --format png"));
  for (unsigned x = 1; x < 16; ++x)
    EXPECT_GT(picture.at(64 * x, 0), picture.at(64 * x - 64, 0) + 5);
}

TEST(Table, ASweepIsDrawnAgainstM) {
  const Greys picture = read_png(Shell().out("nimbit sweep 6 --format png"));
  EXPECT_EQ(picture.at(picture.width - 1, picture.height - 1), 0);
  EXPECT_EQ(picture.at(0, picture.height - 1), 255);
}

// The totals are those of the plain loops in bench/plain_loops.cpp.
TEST(Table, MoreCellsThanThirtyTwoBitsCount) {
  const Shell shell;
  const std::string table = "nimbit table '(2,1) (1,3) (5,2) (0,3) (4,0)' --summary ";
  EXPECT_EQ(shell.out(table + "--size 65536"), "cells 4294967296\np_positions 1401781371\n");
  EXPECT_THAT(shell.out(table + "--size 32768 --grundy --json"),
              HasSubstr(R"("p_positions":"350431471","grundy":{"sum":"1371989844","max":"5"})"));
  EXPECT_THAT(shell.out(kSumGame + "--size 2e5x3e5 --summary"),
              HasSubstr("p_positions 20000000000\n"));
}

TEST(Table, ItIsStreamedInLittleMemory) {
  // Unpacked, this table is 20 times the memory that the process may have; even packed, it is more.
  EXPECT_EQ(Shell().out("ulimit -d 250000; " + kSumGame +
                        "--size 5120x1e6 --format npy --packed --threads 2 | wc -c"),
            "640000128\n");
}

}  // namespace
}  // namespace nimbit::test
