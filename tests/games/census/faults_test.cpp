// Verification has to catch faults that are planted between a census's back end and the checks.
#include <gmock/gmock.h>

#include "host/base/errors.hpp"
#include "kernels/census/move_sets.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/rows.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

struct CensusFault {
  std::function<void(u64 rank, Cycle&)> row = [](u64, Cycle&) {};
  std::function<void(RowTotals&)> totals = [](RowTotals&) {};
};

// Its totals follow from its rows, as they would after a real fault in a kernel.
class SpoiltEngine final : public CensusEngine {
 public:
  SpoiltEngine(std::unique_ptr<CensusEngine> sound, const CensusFault& fault)
      : sound_(std::move(sound)), fault_(fault) {}

  void compute(Window chunk) override { sound_->compute(chunk); }
  void compute_listed(const MoveSets& sets) override { sound_->compute_listed(sets); }

  void rows(Window part, std::vector<Cycle>& out) override {
    sound_->rows(part, out);
    for (u64 i = 0; i < part.count; ++i) fault_.row(part.first + i, out[i]);
  }

  RowTotals totals(Window part) override {
    std::vector<Cycle> spoilt;
    rows(part, spoilt);
    RowTotals totals{.count = part.count, .stats = std::vector<StatTotal>(2)};
    for (u64 i = 0; i < part.count; ++i) {
      totals.stats[0] = totals.stats[0] + StatTotal::of(part.first + i, spoilt[i].period);
      totals.stats[1] = totals.stats[1] + StatTotal::of(part.first + i, spoilt[i].preperiod);
    }
    fault_.totals(totals);
    return totals;
  }

 private:
  std::unique_ptr<CensusEngine> sound_;
  const CensusFault& fault_;
};

class CensusFaults : public testing::Test {
 protected:
  CensusFaults() {
    options_.run.backend = Backend::kCpu;
    options_.run.threads = 2;
    census_.tiling.chunk = 1000;
    census_.intercept = [this](FactKernels& kernels) {
      kernels.cycles = std::make_unique<SpoiltEngine>(std::move(kernels.cycles), fault_);
    };
  }

  void write(bool records) {
    RowOptions options = options_;
    if (records) options.picker = RowFilter::Kind::kRecords;
    bytes_of([&](Output& output) { census_.write(options, {.has_labels = true}, output); });
  }

  // In a summary, in rows and in records.
  void expect_caught(const std::string& place) {
    const auto caught = testing::ThrowsMessage<Mismatch>(testing::HasSubstr(place));
    EXPECT_THAT([&] { census_.run(options_, nullptr); }, caught);
    EXPECT_THAT([&] { write(false); }, caught);
    EXPECT_THAT([&] { write(true); }, caught);
  }

  [[nodiscard]] std::string game(u64 rank) const {
    return "the game " + MoveSets(job_.moves, rank).name(rank) + ":";
  }

  CensusSource census_ = plain_census({14, 14});
  CensusJob job_ = census_.question.family->ranked.value();
  RowOptions options_;
  CensusFault fault_;
};

TEST_F(CensusFaults, ASampleFindsAWrongRule) {
  CensusJob misere = job_;
  misere.play.misere = true;
  const auto wrong = cpu::make_census_backend(misere, {});
  census_.intercept = [&](FactKernels& kernels) { kernels.cycles = wrong.make_engine(); };
  expect_caught("the game ");
}

TEST_F(CensusFaults, ASampleFindsAWrongEdge) {
  for (const u64 edge : {job_.ranks.first, job_.ranks.first + 999, job_.ranks.last()}) {
    fault_.row = [=](u64 rank, Cycle& row) { row.preperiod += rank == edge ? 1 : 0; };
    expect_caught(game(edge));
  }
}

TEST_F(CensusFaults, ASampleFindsAWrongTotal) {
  fault_.totals = [](RowTotals& totals) { ++totals.stats[1].sum_low; };
  expect_caught("totals of the games from 14 to");
  fault_.totals = [](RowTotals& totals) { totals.stats[0].argmax = 0; };
  expect_caught("totals of the games from 14 to");
}

TEST_F(CensusFaults, AFalseRecordIsAlwaysFound) {
  const u64 place = Random().between(job_.ranks.first, job_.ranks.last());
  for (const auto column : {&Cycle::period, &Cycle::preperiod}) {
    fault_.row = [=](u64 rank, Cycle& row) { row.*column ^= rank == place ? 1 << 20 : 0; };
    expect_caught(game(place));
  }
}

TEST_F(CensusFaults, AFalseRecordIsFoundThoughALaterOneBeatsIt) {
  // The longest period of this census is 94, and that of its first sets far less.
  const u64 place = job_.ranks.first + 20;
  fault_.row = [=](u64 rank, Cycle& row) { row.period = rank == place ? 93 : row.period; };
  EXPECT_THAT([&] { write(true); },
              testing::ThrowsMessage<Mismatch>(testing::HasSubstr(game(place))));
}

TEST_F(CensusFaults, CrossAndFullFindOneFlippedBit) {
  Random random;
  for (const Verify verify : {Verify::kCross, Verify::kFull}) {
    const u64 place = random.between(job_.ranks.first, job_.ranks.last());
    fault_.row = [=](u64 rank, Cycle& row) { row.preperiod ^= rank == place ? 1 : 0; };
    options_.run.verify = verify;
    expect_caught(game(place));
  }
}

// Spoils the results of the game whose least move is `least`.
class SpoiltTables final : public SmallTableEngine {
 public:
  SpoiltTables(u32 least, u32 SmallResult::*member) : least_(least), member_(member) {}

  void solve(SmallTables job, std::span<const u32> starts, std::span<const u32> moves,
             std::span<SmallResult> out) override {
    SmallTableEngine::solve(job, starts, moves, out);
    for (std::size_t i = 0; i < out.size(); ++i) {
      if (moves[starts[i]] == least_) out[i].*member_ = 0;
    }
  }

 private:
  u32 least_;
  u32 SmallResult::*member_;
};

TEST(FamilyFaults, AreCaught) {
  CensusSource census({games_with_parameters("a,7,9", "a=1..6"),
                       {.size = "50"},
                       "period,p_positions,star_moves",
                       "period>0"});
  census.tiling.chunk = 1;
  const auto expect_caught = [&](Verify verify, u32 least) {
    EXPECT_THAT([&] { census.run({{.backend = Backend::kCpu, .verify = verify}}, nullptr); },
                testing::ThrowsMessage<Mismatch>(testing::HasSubstr(fmt::format("{},7,9", least))));
  };
  // A sample has at least the last game.
  for (const auto& [verify, least] :
       {std::pair{Verify::kSample, 6U}, {Verify::kCross, 3U}, {Verify::kFull, 3U}}) {
    for (const auto member : {&SmallResult::p_positions, &SmallResult::star_moves}) {
      census.intercept = [member, least = least](FactKernels& kernels) {
        kernels.tables = std::make_unique<SpoiltTables>(least, member);
      };
      expect_caught(verify, least);
    }
    // One thread solves the games in order.
    u32 games = 0;
    const CensusFault fault{.row = [&, least = least](u64, Cycle& row) {
      if (++games == least) row.period = 0;
    }};
    census.intercept = [&](FactKernels& kernels) {
      kernels.cycles = std::make_unique<SpoiltEngine>(std::move(kernels.cycles), fault);
    };
    expect_caught(verify, least);
  }
}

}  // namespace
}  // namespace nimbit::test
