// A census does its work on the device, and copes with one that is small or faulty.
#include <gmock/gmock.h>

#include <simt/control.hpp>

#include "host/base/errors.hpp"
#include "host/games/census/census.hpp"
#include "kernels/census/engine.hpp"
#include "kernels/device/devices.hpp"
#include "tests/support/rows.hpp"

namespace nimbit::test {
namespace {

// An argmax is a rank, as in the totals of an engine.
RowTotals totals_on(Backend backend, const CensusJob& job) {
  CensusSource census =
      plain_census({1, job.moves == 0 ? 40U : 200U}, job.moves, job.play.grundy, job.play.misere);
  const u64 shift = 1 - census.question.family->ranked.value().ranks.first;
  census.keys = {job.ranks.first + shift, job.ranks.count};
  RowTotals totals = census.run({{.backend = backend}}, nullptr).totals;
  for (StatTotal& total : totals.stats) total.argmax -= shift;
  return totals;
}

TEST(CensusTraffic, ASummaryBringsBackOnlyTotalsAndAFewLongGames) {
  for (const CensusJob& job : {CensusJob{{0x234'5678, 8000}, 0, {false, false}},
                               CensusJob{{0x234'5678, 2000}, 0, {true, false}},
                               CensusJob{{1'000'000, 2000}, 3, {true, true}}}) {
    simt::reset();
    const auto backend = cuda::make_census_backend(job, {}, 1);
    const auto engine = backend.make_engine();
    const simt::Counters before = simt::counters();
    engine->compute(job.ranks);
    EXPECT_TRUE(engine->totals(job.ranks) == totals_on(Backend::kCpu, job));
    const simt::Counters after = simt::counters();
    EXPECT_EQ(after.allocations, before.allocations);
    EXPECT_LE(after.launches, 8);
    EXPECT_LE(after.bytes_uploaded - before.bytes_uploaded, 8 * sizeof(Cycle));
    EXPECT_LE(after.bytes_downloaded, 100);
  }
}

TEST(CensusTraffic, ASmallDeviceGetsSmallChunks) {
  const CensusJob job{{100'000, 3000}, 3, {true, false}};
  const RowTotals expected = totals_on(Backend::kCpu, job);
  // The smaller has no room for a warp's histories.
  for (const u64 memory : {u64{80'000}, u64{20'000}}) {
    simt::Machine machine;
    machine.memory = memory;
    simt::reset(machine);
    EXPECT_LT(cuda::make_census_backend(job, {}, 1).chunk_size, job.ranks.count);
    EXPECT_TRUE(totals_on(Backend::kCuda, job) == expected);
  }
  simt::reset();
}

TEST(CensusTraffic, AFaultyDeviceFailsItsSelfTest) {
  simt::Machine machine;
  machine.corrupt_downloads = true;
  simt::reset(machine);
  EXPECT_THAT(
      [] {
        totals_on(Backend::kCuda, {{16, 16}});
      },
      testing::ThrowsMessage<MachineFailure>(testing::HasSubstr("self-test")));
  simt::reset();
}

}  // namespace
}  // namespace nimbit::test
