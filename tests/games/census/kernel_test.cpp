// A back end's census against the reference, whatever the width of the window and the budgets.
#include <gmock/gmock.h>

#include "host/reference/census.hpp"
#include "kernels/census/long_games.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/rows.hpp"
#include "tests/support/tested.hpp"

namespace nimbit::test {
namespace {

// The keys are ranks, and the columns are the period and the preperiod.
Rows reference_cycles(const CensusJob& job, Window ranks) {
  Rows rows{.keys = {}, .columns = std::vector<Column>(2)};
  for (u64 rank = ranks.first; ranks.holds(rank); ++rank) {
    const auto found = reference::repetition(reference::move_set(rank, job.moves), job.play.grundy,
                                             job.play.misere)
                           .value();
    rows.keys.push_back(rank);
    rows.columns[0].low.push_back(found.period);
    rows.columns[1].low.push_back(found.preperiod);
  }
  return rows;
}

void expect_as_reference(const CensusJob& job, CensusTiling tiling, Random& random) {
  SCOPED_TRACE(testing::Message() << job.ranks.count << " ranks from " << job.ranks.first
                                  << ", moves " << job.moves << ", grundy " << job.play.grundy
                                  << ", misere " << job.play.misere << ", chunk " << tiling.chunk
                                  << ", budget " << tiling.first_budget << ", lanes "
                                  << tiling.lanes);
  const auto backend = tested_census(job, tiling);
  const auto engine = backend.make_engine();
  std::vector<Cycle> found;
  for (u64 done = 0; done < job.ranks.count; done += backend.chunk_size) {
    const Window chunk{job.ranks.first + done,
                       std::min(backend.chunk_size, job.ranks.count - done)};
    engine->compute(chunk);
    const Rows expected = reference_cycles(job, chunk);
    const u64 skipped = random.between(0, chunk.count - 1);
    const Window part{chunk.first + skipped, random.between(1, chunk.count - skipped)};
    for (const Window window : {chunk, part}) {
      engine->rows(window, found);
      ASSERT_EQ(found.size(), window.count);
      for (u64 i = 0, row = window.first - chunk.first; i < window.count; ++i, ++row) {
        ASSERT_EQ(found[i].period, expected.columns[0].low[row]) << window.first + i;
        ASSERT_EQ(found[i].preperiod, expected.columns[1].low[row]) << window.first + i;
      }
      ASSERT_TRUE(engine->totals(window) == totals_within(expected, window, {}));
    }
  }
}

void expect_all_kinds_as_reference(Window ranks, u32 moves, CensusTiling tiling = {}) {
  Random random;
  for (const bool grundy : {false, true}) {
    for (const bool misere : {false, true}) {
      expect_as_reference({ranks, moves, {grundy, misere}}, tiling, random);
    }
  }
}

TEST(Census, TheFirstSets) { expect_all_kinds_as_reference({1, affordable(1023)}, 0); }

// One chunk ends with the last set that a method takes, and the next begins another method.
TEST(Census, AtTheEdgesOfEachMethod) {
  const u64 side = affordable(32);
  for (const u32 largest : {30U, 51U, 62U, 64U, 127U}) {
    expect_all_kinds_as_reference({MoveSets::rank_past(3, largest) - side, 2 * side}, 3, {side});
  }
}

// Nearly every move is there, so Grundy values and jumps are as large as they can be.
TEST(Census, TheDensestSets) {
  for (const u32 largest : {30U, 31U, 51U, 62U, 63U}) {
    expect_all_kinds_as_reference({(u64{1} << largest) - 4, 4}, 0);
  }
  expect_all_kinds_as_reference({0, 4}, 64);
}

TEST(Census, OneMove) { expect_all_kinds_as_reference({0, 130}, 1, {62}); }

TEST(Census, RandomWindowsAndTilings) {
  Random random;
  for (u64 round = 0; round < affordable(rounds(64)); ++round) {
    const auto moves = static_cast<u32>(random.coin() ? 0 : random.between(2, 5));
    const auto largest = static_cast<u32>(random.between(12, moves == 0 ? 40 : 400 / moves));
    const u64 first = random.between(1, MoveSets::rank_past(moves, largest));
    const u64 count = random.between(1, 200);
    const CensusTiling tiling{random.between(count / 3 + 1, count),
                              static_cast<u32>(random.between(0, 6)),
                              static_cast<u32>(random.between(0, 2) * 32)};
    expect_as_reference({{first, count}, moves, {random.coin(), random.coin()}}, tiling, random);
  }
}

TEST(Census, MoreSetsThanATileOrABlock) {
  Random random;
  expect_as_reference({{0x234'5678, affordable(20'000)}, 0, {false, false}}, {}, random);
  expect_as_reference({{0x34'5678, affordable(2000)}, 0, {true, false}}, {0, 4, 256}, random);
  expect_as_reference({{100'000, affordable(2000)}, 3, {false, true}}, {0, 0, 256}, random);
}

Cycle outcome_cycle(const std::vector<u32>& moves, CensusTiling tiling = {}) {
  u64 rank = 0;
  for (u32 i = 0; i < moves.size(); ++i) rank += MoveSets::rank_past(i + 1, moves[i] - 1);
  const CensusJob job{{rank, 1}, static_cast<u32>(moves.size())};
  const auto backend = tested_census(job, tiling);
  const auto engine = backend.make_engine();
  engine->compute(job.ranks);
  std::vector<Cycle> rows;
  engine->rows(job.ranks, rows);
  return rows.at(0);
}

// The formula is that of Althofer and Bultermann.
TEST(Census, AFamilyWithCubicPeriods) {
  for (const u32 s : {1U, 2U, 3U, 4U, 8U, 26U}) {
    EXPECT_EQ(outcome_cycle({s, 4 * s, 12 * s + 1, 16 * s + 1}).period,
              56 * s * s * s + 52 * s * s + 9 * s + 1);
  }
}

TEST(Census, AGameThatOutlastsItsHistoryIsNamedAndNotDropped) {
  EXPECT_THAT(
      [] {
        outcome_cycle({26, 104, 313, 417}, {0, 0, 0, 1000});
      },
      testing::ThrowsMessage<KernelError>(testing::HasSubstr("26,104,313,417")));
}

}  // namespace
}  // namespace nimbit::test
