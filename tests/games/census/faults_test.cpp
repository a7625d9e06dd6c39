// Verification has to catch faults that are planted between a census's back end and the checks.
#include <gmock/gmock.h>

#include "host/base/errors.hpp"
#include "host/games/census/census_writer.hpp"
#include "host/store/resumable_file.hpp"
#include "kernels/census/cpu/census.hpp"
#include "kernels/census/move_sets.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/files.hpp"

namespace nimbit::test {
namespace {

struct CensusFault {
  std::function<void(u64 rank, Cycle&)> row = [](u64, Cycle&) {};
  std::function<void(CensusTotals&)> totals = [](CensusTotals&) {};
};

// Its totals follow from its rows, as they would after a real fault in a kernel.
class SpoiltEngine final : public CensusEngine {
 public:
  SpoiltEngine(std::unique_ptr<CensusEngine> sound, const CensusFault& fault)
      : sound_(std::move(sound)), fault_(fault) {}

  void compute(Window chunk) override { sound_->compute(chunk); }

  void rows(Window part, std::vector<Cycle>& out) override {
    sound_->rows(part, out);
    for (u64 i = 0; i < part.count; ++i) fault_.row(part.first + i, out[i]);
  }

  CensusTotals totals(Window part) override {
    std::vector<Cycle> spoilt;
    rows(part, spoilt);
    CensusTotals totals = CensusTotals::of(part.first, spoilt);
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
    options_.tiling.chunk = 1000;
    options_.intercept = [this](auto sound) {
      return std::make_unique<SpoiltEngine>(std::move(sound), fault_);
    };
  }

  void write(bool records) {
    const ScratchFolder folder;
    ResumableFile output({folder.path("rows"), false, {}, 60, Verify::kOff, ignore_warning});
    write_census(job_, options_, Format::kRows, records, output);
  }

  // In a summary, in rows and in records.
  void expect_caught(const std::string& place) {
    const auto caught = testing::ThrowsMessage<Mismatch>(testing::HasSubstr(place));
    EXPECT_THAT([&] { run_census(job_, options_); }, caught);
    EXPECT_THAT([&] { write(false); }, caught);
    EXPECT_THAT([&] { write(true); }, caught);
  }

  [[nodiscard]] std::string game(u64 rank) const {
    return "the game " + MoveSets(job_.moves, rank).name(rank) + ":";
  }

  CensusJob job_ = plan_census({14, 14}, 0, false, false);
  CensusOptions options_;
  CensusFault fault_;
};

TEST_F(CensusFaults, ASampleFindsAWrongRule) {
  CensusJob misere = job_;
  misere.misere = true;
  const auto wrong = cpu::make_census_backend(misere, {});
  options_.intercept = [&](auto) { return wrong->make_engine(); };
  expect_caught("the game ");
}

TEST_F(CensusFaults, ASampleFindsAWrongEdge) {
  for (const u64 edge : {job_.ranks.first, job_.ranks.first + 999, job_.ranks.last()}) {
    fault_.row = [=](u64 rank, Cycle& row) { row.preperiod += rank == edge ? 1 : 0; };
    expect_caught(game(edge));
  }
}

TEST_F(CensusFaults, ASampleFindsAWrongTotal) {
  fault_.totals = [](CensusTotals& totals) { ++totals.preperiod.sum; };
  expect_caught("totals of the games from 14 to");
  fault_.totals = [](CensusTotals& totals) { totals.period.argmax = 0; };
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

}  // namespace
}  // namespace nimbit::test
