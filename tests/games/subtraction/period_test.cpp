// Periods against a search by the definition in a long table from the reference.
#include "host/games/subtraction/period.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <set>

#include "host/base/errors.hpp"
#include "host/reference/table.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

Periodicity by_definition(const MoveSet& job, Play play) {
  constexpr u64 kSize = 20'000;
  std::vector<reference::Position> moves;
  moves.reserve(job.moves.size());
  for (const Point& move : job.moves) moves.push_back({move[0]});
  const reference::SubtractionGame game({kSize}, moves, play.grundy, play.misere);
  reference::Table table(game);
  std::vector<u32> values(kSize);
  for (u32& value : values) value = table.next();
  for (u64 period = 1; period < kSize / 4; ++period) {
    u64 start = kSize - period;
    while (start > 0 && values[start - 1] == values[start - 1 + period]) --start;
    if (start < kSize / 2) return {period, start};
  }
  return {0, 0};
}

TEST(Period, RandomGames) {
  Random random;
  for (u64 round = 0; round < rounds(300); ++round) {
    std::set<u64> moves;
    const u64 scale = round % 5 == 0 ? random.between(2, 5) : 1;
    const u64 count = random.between(1, 6);
    for (u64 i = 0; i < count; ++i) moves.insert(scale * random.between(1, count <= 2 ? 150 : 20));
    MoveSet job{1, {}};
    for (const u64 move : moves) job.moves.push_back({move});
    const Play play{random.coin(), random.coin()};
    ASSERT_TRUE(find_period(job, play, Deadline(1e9), {}).proved == by_definition(job, play))
        << fmt::format("{} grundy {} misere {}", moves, play.grundy, play.misere);
  }
}

// Althofer and Bultermann. The last period spans several blocks of the table.
TEST(Period, ACubicFamily) {
  for (const u64 s : {1U, 2U, 7U, 60U}) {
    const auto result =
        find_period({1, {{s}, {4 * s}, {12 * s + 1}, {16 * s + 1}}}, {}, Deadline(1e9), {});
    EXPECT_EQ(low_word(result.proved.value().period), 56 * s * s * s + 52 * s * s + 9 * s + 1);
  }
}

// The game has a preperiod, so the last piece is filled for the comparison that confirms the
// period.
TEST(Period, AFaultInTheSecondFillIsFound) {
  const MoveSet game{1, {{2}, {4}, {7}}};
  u64 pieces = 0;
  const auto count = [&](CellBlock&) { ++pieces; };
  ASSERT_TRUE(find_period(game, {}, Deadline(), {}, nullptr, count).proved ==
              by_definition(game, {}));
  const auto plant = [&](CellBlock& piece) {
    if (--pieces == 0) piece.plane(0)[(piece.count() - 1) / 64] ^= 1;
  };
  EXPECT_THROW(find_period(game, {}, Deadline(), {}, nullptr, plant), Mismatch);
}

}  // namespace
}  // namespace nimbit::test
