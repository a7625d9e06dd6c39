// A back end's small tables and listed sets against the reference.
#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "host/reference/census.hpp"
#include "host/reference/table.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/tested.hpp"

namespace nimbit::test {
namespace {

using Cells = std::vector<u64>;

std::vector<u32> values_of(SmallTables job, const Cells& moves, bool grundy) {
  const reference::SubtractionGame game({job.rows, job.columns}, std::make_shared<Cells>(moves),
                                        grundy, job.misere);
  std::vector<u32> values;
  Cells options;
  for (u64 cell = 0; cell < u64{job.rows} * job.columns; ++cell) {
    game.list_options(cell, game.position(cell), options);
    std::vector<u32> seen(options.size());
    std::ranges::transform(options, seen.begin(), [&](u64 option) { return values[option]; });
    values.push_back(game.value(seen));
  }
  return values;
}

void expect_star(SmallTables job, const Cells& moves, const SmallResult& found) {
  const std::size_t cycle = job.misere ? 1 : 2;
  std::vector<Cells> iterates{moves};
  std::size_t steps = 0;
  for (;; steps += cycle) {
    while (iterates.size() <= steps + cycle) {
      const std::vector<u32> outcomes = values_of(job, iterates.back(), false);
      Cells& next = iterates.emplace_back();
      for (u64 cell = 1; cell < outcomes.size(); ++cell) {
        if (outcomes[cell] == 1) next.push_back(cell);
      }
    }
    if (iterates[steps] == iterates[steps + cycle]) break;
  }
  EXPECT_EQ(found.star_steps, steps);
  EXPECT_EQ(found.star_moves, iterates[steps].size());
}

TEST(SmallTables, RandomGamesAndBoxes) {
  Random random;
  const auto engine = tested_small_tables();
  for (u64 round = 0; round < 3 + affordable(rounds(24)); ++round) {
    // More rows than a warp has lanes, more columns than a word has bits, or some of each.
    const auto [rows, columns] =
        std::array<std::pair<u32, u32>, 3>{{{37, 6}, {2, 131}, {10, 66}}}.at(round % 3);
    const SmallTables job{rows, columns, random.coin(), true, round % 3 != 2};
    std::vector<Cells> games;
    std::vector<u32> starts{0};
    std::vector<u32> moves;
    for (u64 game = 0; game < 3; ++game) {
      std::set<u64> cells;
      for (u64 left = random.between(0, 6); left > 0; --left)
        cells.insert(random.any_size(rows * columns - 1));
      games.emplace_back(cells.begin(), cells.end());
      for (const u64 cell : cells) moves.push_back(static_cast<u32>(cell));
      starts.push_back(static_cast<u32>(moves.size()));
    }
    std::vector<SmallResult> found(games.size());
    engine->solve(job, starts, moves, found);
    for (std::size_t i = 0; i < games.size(); ++i) {
      SCOPED_TRACE(testing::Message()
                   << "round " << round << ", cells " << testing::PrintToString(games[i]));
      const std::vector<u32> values = values_of(job, games[i], true);
      EXPECT_EQ(found[i].p_positions, std::ranges::count(values, 0));
      EXPECT_EQ(found[i].grundy_max, std::ranges::max(values));
      EXPECT_EQ(found[i].grundy_sum, std::accumulate(values.begin(), values.end(), u64{0}));
      if (job.star) expect_star(job, games[i], found[i]);
    }
  }
}

TEST(Census, ListedSetsOfEachMethod) {
  Random random;
  for (const bool grundy : {false, true}) {
    const CensusJob job{.ranks = {1, 40}, .play = {grundy, random.coin()}, .listed = true};
    const auto backend = tested_census(job, {});
    const auto engine = backend.make_engine();
    for (const u64 largest : {30U, 51U, 62U, 140U}) {
      std::vector<std::vector<u32>> lists(1 + affordable(39));
      for (std::vector<u32>& list : lists) {
        std::set<u32> moves;
        for (u64 left = random.between(1, 4); left > 0; --left)
          moves.insert(static_cast<u32>(random.between(1, largest)));
        list.assign(moves.begin(), moves.end());
      }
      const MoveSets sets(lists);
      std::vector<Cycle> found;
      engine->compute_listed(sets);
      engine->rows(sets.listed(), found);
      for (std::size_t i = 0; i < lists.size(); ++i) {
        const auto expected =
            reference::repetition({lists[i].begin(), lists[i].end()}, grundy, job.play.misere)
                .value();
        EXPECT_EQ(found[i].period, expected.period) << sets.name(i);
        EXPECT_EQ(found[i].preperiod, expected.preperiod) << sets.name(i);
      }
    }
  }
}

}  // namespace
}  // namespace nimbit::test
