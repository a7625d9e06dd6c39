// A census against published values and a plain enumeration, however it is run.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <bit>

#include "host/base/errors.hpp"
#include "host/games/census/census_writer.hpp"
#include "host/games/subtraction/period.hpp"
#include "host/reference/census.hpp"
#include "host/store/resumable_file.hpp"
#include "kernels/census/move_sets.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/files.hpp"

namespace nimbit::test {
namespace {

CensusOptions on(Backend backend, unsigned threads = 2) {
  CensusOptions options;
  options.run.backend = backend;
  options.run.threads = threads;
  return options;
}

CensusTotals totals_of(u64 largest, bool grundy) {
  return run_census(plan_census({largest, largest}, 0, grundy, false), on(Backend::kCpu)).totals;
}

std::string text_of(const CensusJob& job, const CensusOptions& options, bool records) {
  const ScratchFolder folder;
  ResumableFile output({folder.path("rows"), false, {}, 60, Verify::kOff, ignore_warning});
  write_census(job, options, Format::kRows, records, output);
  output.finish();
  return read_file(folder.path("rows"));
}

// From a plain loop over each game, such as bench/plain_census.cpp.
TEST(Census, LongestOutcomePeriods) {
  const std::vector<u32> longest{2,  4,   6,   8,   10,  12,  22,  25,  28,  45,  54,   61,   76,
                                 94, 168, 168, 204, 314, 309, 266, 444, 516, 446, 1107, 1036, 1256};
  CensusTotals totals;
  for (u64 n = 1; n <= longest.size(); ++n) {
    totals = totals_of(n, false);
    EXPECT_EQ(totals.count, u64{1} << (n - 1));
    EXPECT_EQ(totals.period.max, longest[n - 1]) << n;
  }
  EXPECT_TRUE(totals.period.sum == 1'249'900'662 && totals.preperiod.sum == 243'553'262);
}

// A389690
TEST(Census, LongestGrundyPeriods) {
  EXPECT_EQ(totals_of(20, true).period.max, 1178);
  EXPECT_EQ(totals_of(21, true).period.max, 1180);
  EXPECT_EQ(totals_of(22, true).period.max, 4464);
}

TEST(Census, TheReferenceAgreesWithThePeriodsOfTables) {
  EXPECT_EQ(reference::repetition({2, 5, 7}, true, false).value().period, 22);
  Random random;
  for (u64 round = 0; round < rounds(200); ++round) {
    const auto moves = reference::move_set(random.between(0, 100'000), random.between(3, 6));
    const Play play{random.coin(), random.coin()};
    MoveSet game{1, {}};
    for (const u64 move : moves) game.moves.push_back({move});
    const auto found = reference::repetition(moves, play.grundy, play.misere).value();
    const Periodicity proved =
        find_period(game, play, Deadline(1e6), on(Backend::kCpu, 1).run).proved.value();
    ASSERT_TRUE(proved == Periodicity({found.period, found.preperiod}))
        << fmt::format("{} grundy {} misere {}", moves, play.grundy, play.misere);
  }
}

TEST(Census, RowsComeInTheOrderOfTheirMasks) {
  for (const int moves : {0, 1, 2, 5, 11}) {
    std::string all;
    std::string records;
    u64 longest = 0;
    for (u32 mask = 1 << 3; mask < 1 << 11; ++mask) {
      if (moves != 0 && std::popcount(mask) != moves) continue;
      std::vector<u64> set;
      for (u32 left = mask; left != 0; left &= left - 1) set.push_back(lowest_bit(left) + 1);
      const auto [period, preperiod] = reference::repetition(set, true, true).value();
      const std::string row = fmt::format("{} {} {}\n", fmt::join(set, ","), period, preperiod);
      all += row;
      if (period > longest) records += row;
      longest = std::max(longest, period);
    }
    CensusOptions options = on(Backend::kCpu);
    options.tiling.chunk = 77;
    const CensusJob job = plan_census({4, 11}, static_cast<u64>(moves), true, true);
    EXPECT_TRUE(text_of(job, options, false) == all) << moves;
    EXPECT_EQ(text_of(job, options, true), records) << moves;
  }
}

TEST(Census, RanksNearTheLimit) {
  Random random;
  for (const auto& [moves, largest] :
       {std::pair{0U, 63U}, std::pair{4U, 65'536U}, std::pair{33U, 66U}, std::pair{64U, 83U}}) {
    const CensusJob job = plan_census({largest, largest}, moves, false, false);
    const MoveSets sets(moves, job.ranks.last());
    for (const u64 rank :
         {job.ranks.first, job.ranks.last(), random.between(job.ranks.first, job.ranks.last())}) {
      EXPECT_THAT(sets.set(rank), testing::ElementsAreArray(reference::move_set(rank, moves)));
      EXPECT_EQ(sets.largest_move(rank), largest);
    }
  }
  // C(66, 33) is below 2^63, and C(67, 33) is not. C(100, 50) passes 2^64.
  EXPECT_EQ(plan_census({1, 66}, 33, false, false).ranks.count, 7'219'428'434'016'265'740);
  EXPECT_THROW(plan_census({1, 67}, 33, false, false), Refusal);
  EXPECT_THROW(plan_census({100, 100}, 50, false, false), Refusal);
}

TEST(Census, SumsCarryPast64Bits) {
  CensusTotals totals{1, {kMaxU64, 5, 1}, {}};
  totals.add({1, {2, 5, 2}, {}});
  EXPECT_TRUE(totals.period == CensusTotal({join_words(1, 1), 5, 1}));
}

TEST(Census, TheSameBytesHoweverItIsRun) {
  Random random;
  for (u64 round = 0; round < rounds(30); ++round) {
    const auto moves = static_cast<u32>(random.coin() ? 0 : random.between(2, 4));
    const u64 count = random.any_size(1500);
    const CensusJob job{{random.any_size(moves == 0 ? u64{1} << 34 : 50'000), count},
                        moves,
                        random.coin(),
                        random.coin()};
    CensusOptions options = on(Backend::kCpu, static_cast<unsigned>(random.between(1, 5)));
    options.run.verify = static_cast<Verify>(random.between(0, 3));
    options.tiling = {random.between(count / 20 + 1, count),
                      static_cast<u32>(random.between(0, 9))};
    SCOPED_TRACE(
        fmt::format("round {}: {} ranks from {}, moves {}", round, count, job.ranks.first, moves));
    const bool records = random.coin();
    ASSERT_TRUE(text_of(job, options, records) == text_of(job, on(Backend::kReference), records));
    ASSERT_TRUE(run_census(job, options).totals == run_census(job, on(Backend::kReference)).totals);
  }
}

}  // namespace
}  // namespace nimbit::test
