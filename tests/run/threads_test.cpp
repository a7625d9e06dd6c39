// The jobs that start threads of their own give the same bytes on one thread and on three. These
// tests also run under ThreadSanitizer, as those of sweeps, fills and censuses do.
#include <gtest/gtest.h>

#include "host/include/nimbit/nimbit.hpp"
#include "tests/support/files.hpp"

namespace nimbit::test {
namespace {

template <class Job>
void expect_same_on_three_threads(const Job& job, const Option& format = {}) {
  const auto written_on = [&](unsigned threads) {
    std::string bytes;
    Destination destination(
        {.format = format, .take = [&](std::string_view more) { bytes += more; }});
    write(job, destination,
          {.backend = Settings::Backend::kCpu,
           .threads = threads,
           .on_progress = [](const Progress&) {}});
    return bytes;
  };
  const std::string alone = written_on(1);
  EXPECT_FALSE(alone.empty());
  EXPECT_TRUE(written_on(3) == alone);
}

TEST(Threads, Identities) {
  expect_same_on_three_threads(Smith{{"4", "5", "6"}});
  expect_same_on_three_threads(PlanePartitions{{"1..3", "2..4", "3"}});
  expect_same_on_three_threads(Bfile{.sequence = "A008793", .terms = "6"});
}

TEST(Threads, TablesOfHeapGamesAndByBlocks) {
  expect_same_on_three_threads(GameTable{.game = {"mark:3"}, .size = "3e5", .grundy = true}, "npy");
  const Game regular{"(1,5) (5,1) (6,6)"};
  expect_same_on_three_threads(GameTable{.game = regular, .size = "2500", .method = "blocks"},
                               "npy");
  expect_same_on_three_threads(GameTable{.game = {"2,5,7"}, .size = "1e12"}, "png");
}

TEST(Threads, ACheckWithItsTimer) {
  const ScratchFolder folder;
  write_file(folder.path("b001122.txt"), "1 3\n2 5\n3 11\n4 13\n");
  EXPECT_EQ(check({.file = folder.path("b001122.txt")}, {.threads = 3}).kind,
            Verdict::Kind::kRight);
}

}  // namespace
}  // namespace nimbit::test
