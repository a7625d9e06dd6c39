// Verification has to catch faults that are planted between a back end and the checks.
#include <gmock/gmock.h>

#include "host/base/errors.hpp"
#include "host/games/subtraction/fill/table.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep_source.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/rows.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void expect_caught(const SweepJob& job, Verify verify, const SweepFault& fault,
                   const std::string& place) {
  SweepOptions options{checked_by(verify, 1), {3000}};
  options.intercept = [&](auto sound) {
    return std::make_unique<FaultyEngine>(std::move(sound), fault);
  };
  EXPECT_THAT([&] { run_sweep(job, options); }, ThrowsMessage<Mismatch>(HasSubstr(place)));
}

TEST(SweepFaults, ASampleFindsAWrongRule) {
  SweepFault fault;
  fault.rows = [](Rows& rows) { rows.columns[0] = rows.columns[1]; };
  expect_caught({{1, 20'000}, parse_stats("period,order")}, Verify::kSample, fault,
                "period of m = ");
}

TEST(SweepFaults, ASampleOfALongSummaryReachesItsLastRow) {
  SweepFault fault;
  fault.rows = [](Rows& rows) {
    if (rows.keys.back() == 3'000'000) ++rows.columns[0].low.back();
  };
  SweepOptions options{checked_by(Verify::kSample, 1)};
  options.intercept = [&](auto sound) {
    return std::make_unique<FaultyEngine>(std::move(sound), fault);
  };
  const SweepJob job{{1, 3'000'000}, parse_stats("cycle"), {Subset::kAll, false, 10}};
  EXPECT_THAT([&] { run_sweep(job, options); },
              ThrowsMessage<Mismatch>(HasSubstr("cycle of N = 3000000")));
}

TEST(SweepFaults, ABfileOfUsualLengthHasEveryTermChecked) {
  SweepFault fault;
  fault.rows = [](Rows& rows) {
    const auto [row, end] = rows.within({6543, 1});
    if (row < end) ++rows.columns[0].low[row];
  };
  SweepOptions options{checked_by(Verify::kSample, 1)};
  options.intercept = [&](auto sound) {
    return std::make_unique<FaultyEngine>(std::move(sound), fault);
  };
  options.run = options.run.for_bfile(10'000);
  const SweepJob job{{1, 10'000}, parse_stats("sum")};
  Consumer nowhere([](std::string_view) {});
  EXPECT_THAT([&] { write_sweep(job, options, {Format::kBfile}, nowhere); },
              ThrowsMessage<Mismatch>(HasSubstr("m = 6543")));
}

TEST(SweepFaults, ASampleFindsWhatAFilterLeftOut) {
  SweepFault fault;
  fault.rows = [](Rows& rows) { std::erase_if(rows.keys, [](u64 m) { return m % 4 == 0; }); };
  expect_caught({{1, 20'000}, {}, kFullOrbits}, Verify::kSample, fault, "the reference lists it");
}

// The reference goes by the question as it was asked, so it notices a wrong filter or fast path.
TEST(SweepFaults, ASampleFindsWhatAQuestionLeftOut) {
  SweepJob job{{1, 20'000}, {}};
  ask(job, "N", "prime && index<=2");
  job.moduli.selection = Subset::kPrimitive;
  expect_caught(job, Verify::kSample, {}, "the reference lists it");
}

TEST(SweepFaults, EveryModeFindsAWrongHistogram) {
  SweepJob job{{1, 20'000}, parse_stats("coaches")};
  job.query.tallies = true;
  SweepFault fault;
  fault.totals = [](Window, RowTotals& totals) { totals.tally.add(2); };
  for (const Verify verify : {Verify::kSample, Verify::kCross, Verify::kFull})
    expect_caught(job, verify, fault, "totals of m = ");
}

TEST(SweepFaults, EveryModeFindsAWrongTotal) {
  SweepFault fault;
  fault.totals = [](Window, RowTotals& totals) { ++totals.stats[0].sum_low; };
  for (const Verify verify : {Verify::kSample, Verify::kCross, Verify::kFull}) {
    expect_caught({{1, 20'000}, parse_stats("period")}, verify, fault, "totals of m = ");
  }
}

TEST(SweepFaults, ASampleFindsAWrongWalkOnALongOrbit) {
  SweepFault fault;
  fault.walk_error = 1;
  expect_caught({{10'000'001, 3}, parse_stats("sum")}, Verify::kSample, fault, "terms from 2^");
}

}  // namespace
}  // namespace nimbit::test
