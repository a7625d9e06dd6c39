// A census does its work on the device, and copes with one that is small or faulty.
#include <gmock/gmock.h>

#include <simt/control.hpp>

#include "host/base/errors.hpp"
#include "host/games/census/census.hpp"
#include "kernels/census/engine.hpp"
#include "kernels/device/devices.hpp"

namespace nimbit::test {
namespace {

CensusOptions census_on(Backend backend) {
  CensusOptions options;
  options.run.backend = backend;
  return options;
}

TEST(CensusTraffic, ASummaryBringsBackOnlyTotalsAndAFewLongGames) {
  for (const CensusJob& job : {CensusJob{{0x234'5678, 8000}, 0, false, false},
                               CensusJob{{0x234'5678, 2000}, 0, true, false},
                               CensusJob{{1'000'000, 2000}, 3, true, true}}) {
    simt::reset();
    const auto backend = cuda::make_census_backend(job, {}, 1);
    const auto engine = backend->make_engine();
    const simt::Counters before = simt::counters();
    engine->compute(job.ranks);
    EXPECT_TRUE(engine->totals(job.ranks) == run_census(job, census_on(Backend::kCpu)).totals);
    const simt::Counters after = simt::counters();
    EXPECT_EQ(after.allocations, before.allocations);
    EXPECT_LE(after.launches, 8);
    EXPECT_LE(after.bytes_uploaded - before.bytes_uploaded, 8 * sizeof(Cycle));
    EXPECT_LE(after.bytes_downloaded, 100);
  }
}

TEST(CensusTraffic, ASmallDeviceGetsSmallChunks) {
  const CensusJob job{{100'000, 3000}, 3, true, false};
  const CensusTotals expected = run_census(job, census_on(Backend::kCpu)).totals;
  // The smaller has no room for a warp's histories.
  for (const u64 memory : {u64{80'000}, u64{20'000}}) {
    simt::Machine machine;
    machine.memory = memory;
    simt::reset(machine);
    EXPECT_LT(cuda::make_census_backend(job, {}, 1)->chunk_size(), job.ranks.count);
    EXPECT_TRUE(run_census(job, census_on(Backend::kCuda)).totals == expected);
  }
  simt::reset();
}

TEST(CensusTraffic, AFaultyDeviceFailsItsSelfTest) {
  simt::Machine machine;
  machine.corrupt_downloads = true;
  simt::reset(machine);
  EXPECT_THAT(
      [] {
        run_census(plan_census({5, 5}, 0, false, false), census_on(Backend::kCuda));
      },
      testing::ThrowsMessage<MachineFailure>(testing::HasSubstr("self-test")));
  simt::reset();
}

}  // namespace
}  // namespace nimbit::test
