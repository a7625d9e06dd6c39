// Seeded random families give the reference's rows on every back end.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/games/census/census.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

void expect_agreement(const CensusQuestion& question, Random& random, u64 round) {
  CensusSource census(question);
  const auto rows_of = [&](const RunOptions& run) {
    return bytes_of([&](Output& output) { census.write({run}, {.has_labels = true}, output); });
  };
  RunOptions run = random_run(random, round);
  census.tiling.chunk = random.between(0, 40);
  if (skips(run.backend == Backend::kCuda)) return;
  run.verify = Verify::kOff;
  EXPECT_EQ(rows_of(run), rows_of(by_reference()));
}

// The largest moves lie on both sides of each limit of a lane's word.
TEST(Agreement, PeriodsOfListedSets) {
  Random random;
  for (u64 round = 0; round < rounds(24); ++round) {
    const std::string game =
        fmt::format("a,b,{},2a+{}", random.between(1, 30), random.between(0, 9));
    const u64 first = std::array<u64, 4>{26, 47, 58, 124}.at(random.between(0, 3));
    const std::string ranges = fmt::format("a=1..5,b={}..{}", first, first + 8);
    SCOPED_TRACE(fmt::format("{} for {}", game, ranges));
    const FactJob facts{.play = {.grundy = random.coin(), .misere = random.coin()}};
    expect_agreement({games_with_parameters(game, ranges), facts, "period,preperiod,move_count",
                      "(a+b)%5!=0&&period%7!=0"},
                     random, round);
  }
}

TEST(Agreement, SmallTables) {
  Random random;
  for (u64 round = 0; round < rounds(24); ++round) {
    const bool star = round % 3 == 0;
    const u64 rows = random.between(1, star ? 12 : 40);
    const u64 columns = random.between(1, star ? 70 : 140);
    std::string game =
        fmt::format("(a,{}) (b,a+1) (0,{})", random.any_size(70), random.any_size(130));
    if (round % 4 == 1) game += " (k,k+b)";
    SCOPED_TRACE(fmt::format("{} in {}x{}", game, rows, columns));
    const FactJob facts{.play = {.misere = random.coin()},
                        .size = fmt::format("{}x{}", rows, columns)};
    expect_agreement({games_with_parameters(game, "a=0..1,b=0..2"),
                      facts,
                      star ? "star_steps,star_moves" : "p_positions,grundy_sum,grundy_max",
                      {}},
                     random, round);
  }
}

}  // namespace
}  // namespace nimbit::test
