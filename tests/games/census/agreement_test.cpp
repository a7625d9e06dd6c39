// Seeded random families give the reference's rows on every back end, and planted faults are
// caught.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/games/census/survey/survey.hpp"
#include "host/io/row_format.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

std::shared_ptr<const GameFamily> family(const std::string& game, const std::string& ranges) {
  return games_with_parameters(game, ranges, [](std::string_view) { return false; });
}

std::string rows_of(const Survey& survey, const SurveyOptions& options) {
  return bytes_of([&](Output& output) {
    const RowFormat format{.quotes_first = true};
    const RowSink sink{
        [&](const Rows& rows, u64 before, Text& text) { format.add(rows, before, text); }, output};
    run_survey(survey, options, &sink);
  });
}

void expect_agreement(const Survey& survey, Random& random, u64 round) {
  SurveyOptions options{.run = random_run(random, round), .chunk = random.between(0, 40)};
  if (skips(options.run.backend == Backend::kCuda)) return;
  options.run.verify = Verify::kOff;
  EXPECT_EQ(rows_of(survey, options), rows_of(survey, {by_reference()}));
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
    const FactJob facts{.wanted = {}, .grundy = random.coin(), .misere = random.coin()};
    expect_agreement(
        {family(game, ranges), facts, "period,preperiod,move_count", "(a+b)%5!=0&&period%7!=0"},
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
    const FactJob facts{
        .wanted = {}, .misere = random.coin(), .size = fmt::format("{}x{}", rows, columns)};
    expect_agreement({family(game, "a=0..1,b=0..2"),
                      facts,
                      star ? "star_steps,star_moves" : "p_positions,grundy_sum,grundy_max",
                      {}},
                     random, round);
  }
}

TEST(SurveyFaults, AreCaught) {
  const Survey survey(family("a,7,9", "a=1..6"), {.wanted = {}, .size = "50"},
                      "period,p_positions,star_moves", "period>0");
  for (const Fact fact : {Fact::kPeriod, Fact::kPPositions, Fact::kStarMoves}) {
    // A sample has at least the last game.
    for (const auto& [verify, spoilt] :
         {std::pair{Verify::kSample, 5U}, {Verify::kCross, 2U}, {Verify::kFull, 2U}}) {
      const auto spoil = [fact, spoilt = spoilt](FactColumns& facts) {
        for (std::size_t row = 0; row < facts.indices.size(); ++row) {
          if (facts.indices[row] == spoilt) facts.set(fact, row, 0);
        }
      };
      const SurveyOptions options{
          .run = {.backend = Backend::kCpu, .verify = verify}, .chunk = 2, .intercept = spoil};
      EXPECT_THAT(
          [&] { rows_of(survey, options); },
          testing::ThrowsMessage<Mismatch>(testing::HasSubstr(fmt::format("{},7,9", spoilt + 1))));
    }
  }
}

}  // namespace
}  // namespace nimbit::test
