// A census against published values and a plain enumeration, however it is run.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <bit>

#include "host/base/errors.hpp"
#include "host/games/subtraction/period.hpp"
#include "host/reference/census.hpp"
#include "host/rows/groups.hpp"
#include "kernels/census/move_sets.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/rows.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

RowOptions on(Backend backend, unsigned threads = 2) {
  return {.run = {.backend = backend, .threads = threads}};
}

RowTotals totals_of(u64 largest, bool grundy) {
  return plain_census({largest, largest}, 0, grundy).run(on(Backend::kCpu), nullptr).totals;
}

std::string text_of(const CensusSource& census, RowOptions options, bool records) {
  if (records) options.picker = RowFilter::Kind::kRecords;
  return bytes_of([&](Output& output) { census.write(options, {.has_labels = true}, output); });
}

// From a plain loop over each game, such as bench/plain_census.cpp.
TEST(Census, LongestOutcomePeriods) {
  const std::vector<u32> longest{2,  4,   6,   8,   10,  12,  22,  25,  28,  45,  54,   61,   76,
                                 94, 168, 168, 204, 314, 309, 266, 444, 516, 446, 1107, 1036, 1256};
  RowTotals totals;
  for (u64 n = 1; n <= longest.size(); ++n) {
    totals = totals_of(n, false);
    EXPECT_EQ(totals.count, u64{1} << (n - 1));
    EXPECT_EQ(totals.stats[0].max_low, longest[n - 1]) << n;
  }
  EXPECT_TRUE(totals.stats[0].sum_low == 1'249'900'662 && totals.stats[1].sum_low == 243'553'262);
}

// A389690
TEST(Census, LongestGrundyPeriods) {
  EXPECT_EQ(totals_of(20, true).stats[0].max_low, 1178);
  EXPECT_EQ(totals_of(21, true).stats[0].max_low, 1180);
  EXPECT_EQ(totals_of(22, true).stats[0].max_low, 4464);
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
    const RowOptions options = on(Backend::kCpu);
    CensusSource job = plain_census({4, 11}, static_cast<u64>(moves), true, true);
    job.tiling.chunk = 77;
    EXPECT_TRUE(text_of(job, options, false) == all) << moves;
    EXPECT_EQ(text_of(job, options, true), records) << moves;
  }
}

TEST(Census, RanksNearTheLimit) {
  Random random;
  for (const auto& [moves, largest] :
       {std::pair{0U, 63U}, std::pair{4U, 65'536U}, std::pair{33U, 66U}, std::pair{64U, 83U}}) {
    const CensusJob job = all_sets({{largest, largest}, moves})->ranked.value();
    const MoveSets sets(moves, job.ranks.last());
    for (const u64 rank :
         {job.ranks.first, job.ranks.last(), random.between(job.ranks.first, job.ranks.last())}) {
      EXPECT_THAT(sets.set(rank), testing::ElementsAreArray(reference::move_set(rank, moves)));
      EXPECT_EQ(sets.largest_move(rank), largest);
    }
  }
  // C(66, 33) is below 2^63, and C(67, 33) is not. C(100, 50) passes 2^64.
  EXPECT_EQ(all_sets({{1, 66}, 33})->count, 7'219'428'434'016'265'740);
  EXPECT_THROW(all_sets({{1, 67}, 33}), Refusal);
  EXPECT_THROW(all_sets({{100, 100}, 50}), Refusal);
}

TEST(Totals, AgreeWithLongArithmetic) {
  Random random;
  for (u64 round = 0; round < rounds(200); ++round) {
    StatTotal total;
    mpz_class sum;
    mpz_class max;
    u64 argmax = 0;
    for (u64 key = 1; key <= 20; ++key) {
      // Values near the limit make the sum carry into its third word.
      const u64 high = random.coin() ? kMaxU64 / 2 - random.between(0, 1) : random.between(0, 1);
      const auto size = static_cast<i128>(join_words(high, kMaxU64 - random.between(0, 1)));
      const i128 value = random.between(0, 2) <= round % 3 ? -size : size;
      const mpz_class number(fmt::to_string(value));
      total = total + StatTotal::of(key, value);
      sum += number;
      if (key > 1 && number <= max) continue;
      max = number;
      argmax = key;
    }
    ASSERT_EQ(sum_of(total), sum);
    ASSERT_EQ(fmt::to_string(total.max()), max.get_str());
    ASSERT_EQ(total.argmax, argmax);
  }
}

TEST(Census, TheSameBytesHoweverItIsRun) {
  Random random;
  for (u64 round = 0; round < rounds(30); ++round) {
    const auto moves = static_cast<u32>(random.coin() ? 0 : random.between(2, 4));
    const u64 count = random.any_size(1500);
    CensusSource job =
        plain_census({1, moves == 0 ? 35U : 400U}, moves, random.coin(), random.coin());
    job.keys = {random.any_size(moves == 0 ? u64{1} << 34 : 50'000), count};
    RowOptions options = on(Backend::kCpu, static_cast<unsigned>(random.between(1, 5)));
    options.run.verify = static_cast<Verify>(random.between(0, 3));
    job.tiling = {random.between(count / 20 + 1, count), static_cast<u32>(random.between(0, 9))};
    SCOPED_TRACE(
        fmt::format("round {}: {} keys from {}, moves {}", round, count, job.keys.first, moves));
    const bool records = random.coin();
    ASSERT_TRUE(text_of(job, options, records) == text_of(job, on(Backend::kReference), records));
    ASSERT_TRUE(job.run(options, nullptr).totals ==
                job.run(on(Backend::kReference), nullptr).totals);
  }
}

}  // namespace
}  // namespace nimbit::test
