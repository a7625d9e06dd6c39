// Bounds on launches, copies and allocations, which show that the work is on the device; and what
// the host does when the device is absent, small or faulty.
#include <gmock/gmock.h>

#include <simt/control.hpp>

#include "host/base/errors.hpp"
#include "host/games/census/census.hpp"
#include "host/games/subtraction/fill/method.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep.hpp"
#include "host/run/backend.hpp"
#include "kernels/device/devices.hpp"
#include "kernels/move_sieve/engine.hpp"
#include "kernels/numbers/small_primes.hpp"
#include "kernels/orbit/engine.hpp"
#include "kernels/table/engine.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/rows.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

RunOptions on_device() {
  RunOptions run;
  run.backend = Backend::kCuda;
  return run;
}

// What `job` costs beyond the self-test that comes before it.
template <class SelfTest, class Job>
simt::Counters cost_of(SelfTest self_test, Job job) {
  simt::reset();
  self_test_device_tables(Geometry({{1}, {}}));  // most of which a process runs only once
  simt::reset();
  self_test();
  const simt::Counters test = simt::counters();
  simt::reset();
  job();
  const simt::Counters all = simt::counters();
  return {all.launches - test.launches,
          all.library_steps - test.library_steps,
          all.allocations - test.allocations,
          all.bytes_uploaded - test.bytes_uploaded,
          all.bytes_downloaded - test.bytes_downloaded,
          all.threads - test.threads};
}

simt::Counters sweep_cost(const SweepJob& job, u64 chunk, Verify verify) {
  SweepOptions options{on_device(), {chunk}};
  options.run.verify = verify;
  return cost_of([&] { self_test_sweep(job, Backend::kCuda); }, [&] { run_sweep(job, options); });
}

simt::Counters table_cost(const TableJob& job) {
  return cost_of([&] { self_test_device_tables(Geometry(job)); },
                 [&] { fill_table(job, {on_device()}); });
}

TEST(Traffic, ASweepUploadsOnlyTheSievingPrimes) {
  for (const bool full : {false, true}) {
    const SweepJob job{{1'000'000'000, 50'000}, parse_stats("period"), orbits(full)};
    const auto cost = sweep_cost(job, 10'000, Verify::kOff);
    EXPECT_EQ(cost.bytes_uploaded, sizeof(SievingPrime) * odd_primes_up_to(44'723).size());
    // Each of the five chunks has some stages, and brings back only the lengths of their queues.
    EXPECT_GE(cost.launches, 5 * 3);
    EXPECT_LE(cost.launches, 5 * (full ? 8 : 25));
    EXPECT_LE(cost.bytes_downloaded, 4 * cost.launches);
    EXPECT_LE(cost.library_steps, 5 * 3);
  }
}

// Each m takes two threads. Without the table, seven in ten would take a third, and a slow one.
TEST(Traffic, ASweepLooksUpItsLargePrimes) {
  const SweepJob job{{1, 400'000}, parse_stats("period")};
  EXPECT_LE(sweep_cost(job, 0, Verify::kOff).threads, 2.5 * 400'000);
}

TEST(Traffic, ASampledSummaryBringsBackAFractionOfItsRows) {
  const auto cost = sweep_cost({{1, 400'000}, parse_stats("period")}, 0, Verify::kSample);
  EXPECT_GT(cost.bytes_downloaded, 0);
  EXPECT_LE(cost.bytes_downloaded, 256 * 16 * 8);
}

TEST(Traffic, AFilteredHistogramBringsBackOnlyItsCounts) {
  SweepJob job{{1, 200'000}, {}};
  ask(job, "coaches%100", "m%3==1 && period>9");
  job.query.tallies = true;
  EXPECT_LE(sweep_cost(job, 0, Verify::kOff).bytes_downloaded, 9000);
}

TEST(Traffic, NothingIsAllocatedInsideTheChunkLoop) {
  const SweepJob job{{1, 4000}, parse_stats("coaches,go")};
  EXPECT_EQ(sweep_cost(job, 100, Verify::kOff).allocations,
            sweep_cost(job, 4000, Verify::kOff).allocations);
}

TEST(Traffic, AFlatTableAdvancesManyLevelsInALaunch) {
  for (const bool grundy : {false, true}) {
    const auto cost = table_cost({{5000, 4000}, five_moves(), {grundy, false}});
    EXPECT_GT(cost.launches, 0);
    EXPECT_LE(cost.launches, 9000 / 32);
    EXPECT_LE(cost.bytes_downloaded, 40 << 10);
    EXPECT_LE(cost.bytes_uploaded, 128 << 10);
  }
}

TEST(Traffic, RaysAdvanceManyStepsInALaunch) {
  const auto cost = table_cost({.sizes = {300, 400},
                                .moves = {},
                                .play = {.grundy = true},
                                .rays = {{{}, {1, 0}}, {{}, {0, 1}}, {{}, {1, 1}}}});
  EXPECT_GT(cost.launches, 0);
  EXPECT_LE(cost.launches, (300 + 400) / 8);
}

// A launch is as long as the shortest move that shared memory cannot hold.
TEST(Traffic, LongMovesAndManyValuesKeepLaunchesLong) {
  for (const auto& [longest, grundy] : {std::pair{u64{200}, false}, {500, false}, {100, true}}) {
    const Geometry geometry({{1000, 1000}, {{2, 1}, {1, 3}, {5, 2}, {0, longest}, {4, 0}}, grundy});
    EXPECT_EQ(cuda::levels_in_a_launch(geometry), std::min<u64>(longest, 480));
  }
}

TEST(Traffic, NoGameOfTwoHeapsTakesALaunchForEachLevel) {
  std::vector<Point> many;
  for (u64 i = 1; i <= 20; ++i) many.push_back({i, 7 * i % 20 + 1});
  const std::vector<Point> tall{{2, 1}, {0, 3}, {40, 1}};
  const std::vector<Point> spread{{1, 0}, {0, 9}, {20, 0}, {35, 4}, {3, 70}, {1, 130}};
  for (const auto& moves : {many, tall, spread}) {
    const TableJob job{{700, 600}, moves, {.grundy = true}};
    EXPECT_GE(cuda::levels_in_a_launch(Geometry(job)), 39);
    EXPECT_LE(table_cost(job).launches, 1300 / 8);
  }
}

TEST(Traffic, TheGeneralKernelsLaunchesAreBounded) {
  std::vector<Point> moves;
  for (u64 i = 1; i <= 60; ++i) moves.push_back({i, 7 * i % 60 + 1});
  const Geometry geometry({{4'000'000, 4'000'000}, moves, {.grundy = true}});
  const u64 reads = moves.size() * geometry.planes() * cuda::levels_in_a_launch(geometry);
  EXPECT_LE(reads, 1 << 15);
  EXPECT_GT(reads, 1 << 14);
  // A level of three heaps is wide, so it is cut into several launches. Small tiles make them
  // small.
  simt::reset();
  const Geometry solid({{80, 64, 9}, {{1, 0, 2}, {0, 1, 0}}});
  cuda::make_wavefront(solid, {.tile_threads = 1}, false)->open(0)->advance(1);
  EXPECT_EQ(simt::counters().most_blocks, 2);
  EXPECT_EQ(simt::counters().launches, 2);
}

TEST(Device, AutoLeavesTheMoveSieveOnTheCpu) {
  const auto squares = std::make_shared<std::vector<u64>>();
  for (u64 k = 1; k < 1 << 18; ++k) squares->push_back(k * k);
  EXPECT_FALSE(device_gains(Geometry({.sizes = {u64{1} << 36}, .moves = {}, .move_cells = squares}),
                            false, 1));
}

TEST(Traffic, ThreadsGrowOnlyInStepWithATallTable) {
  const auto threads_for = [](u64 rows) {
    const TableJob job{{rows, 3}, {{1, 0}, {0, 1}}, {false, false}};
    return cost_of([&] { self_test_device_tables(Geometry(job)); },
                   [&] { fill_table(job, {on_device()}, [](const CellBlock&) {}); })
        .threads;
  };
  EXPECT_LE(threads_for(8192), 5 * threads_for(2048));
}

TEST(Device, AutoLeavesASmallJobOnTheCpuWithoutWakingIt) {
  simt::reset();
  EXPECT_EQ(run_sweep({{1, 1000}, {}, kFullOrbits}, {}).report.backend, Backend::kCpu);
  EXPECT_EQ(fill_table({{300, 300}, five_moves()}, {}).report.backend, Backend::kCpu);
  EXPECT_EQ(simt::counters().allocations, 0);
}

// The emulator is a very slow device.
TEST(Device, AutoTimesALongJobAndLeavesASlowDevice) {
  const auto launches_of = [](const std::function<void(const RunOptions&)>& job) {
    simt::reset();
    std::string warnings;
    job({.warn = [&](const std::string& text) { warnings += text; }});
    EXPECT_EQ(warnings, "");
    return simt::counters().launches;
  };
  const auto expect_cpu = [](const Report& report) {
    EXPECT_EQ(report.backend, Backend::kCpu);
    EXPECT_THAT(report.remark, HasSubstr("timed pieces"));
  };
  EXPECT_GT(launches_of([&](const RunOptions& run) {
              expect_cpu(run_sweep({{1, 300'000'000}, parse_stats("period")}, {run}).report);
            }),
            0);
  EXPECT_GT(launches_of([&](const RunOptions& run) {
              expect_cpu(plain_census({23, 23}, 0, true).run({run}, nullptr).report);
            }),
            0);
  EXPECT_GT(launches_of([&](const RunOptions& run) {
              expect_cpu(fill_table({{500'000, 500'000}, five_moves()}, {run}).report);
            }),
            0);
}

TEST(Device, AutoTakesWhicheverIsEstimatedFaster) {
  for (const Backend faster : {Backend::kCuda, Backend::kCpu}) {
    simt::reset();
    const auto estimate = [&](const BackendChoice& on) { return on.main == faster ? 10.0 : 11.0; };
    EXPECT_EQ(choose_backend({}, {.may_gain = true, .estimate = estimate}).main, faster);
  }
}

// The usual self-test is run only once, so the second time it is the game's own that fails.
TEST(Device, TheSelfTestRunsTheKernelOfTheGame) {
  const Geometry geometry({{1000, 1000}, {{1, 2}, {0, 700}, {3, 0}}, {false, true}});
  self_test_device_tables(geometry);
  simt::reset({.corrupt_downloads = true});
  EXPECT_THROW(self_test_device_tables(geometry), Mismatch);
}

struct Choice {
  Backend backend;
  std::string warnings;
};

Choice choose_on(const simt::Machine& machine) {
  simt::reset(machine);
  Choice choice{};
  RunOptions run;
  run.warn = [&](const std::string& text) { choice.warnings += text; };
  choice.backend = choose_backend(run, {true, [] { self_test_tables(Backend::kCuda); }}).main;
  return choice;
}

TEST(Device, AutoTakesOneThatPassesItsSelfTest) {
  EXPECT_EQ(choose_on({}).backend, Backend::kCuda);
}

TEST(Device, AutoWarnsOnlyIfThereIsOneThatFails) {
  for (const simt::Machine machine :
       {simt::Machine{.devices = 0}, simt::Machine{.driver_version = 0}}) {
    EXPECT_EQ(choose_on(machine).backend, Backend::kCpu);
    EXPECT_EQ(choose_on(machine).warnings, "");
  }
  EXPECT_THAT(choose_on({.driver_version = 11'040}).warnings, HasSubstr("supports CUDA 11.4"));
  EXPECT_THAT(choose_on({.fail_launches = true}).warnings, HasSubstr("launch"));
  const Choice faulty = choose_on({.corrupt_downloads = true});
  EXPECT_EQ(faulty.backend, Backend::kCpu);
  EXPECT_THAT(faulty.warnings, HasSubstr("self-test"));
}

TEST(Device, AskingForOneNeverFallsBack) {
  const auto sweep = [] { run_sweep({{1, 100}, parse_stats("order")}, {on_device()}); };
  simt::reset({.devices = 0});
  EXPECT_THAT(sweep, ThrowsMessage<MachineFailure>(HasSubstr("no CUDA device")));
  simt::reset({.corrupt_downloads = true});
  EXPECT_THAT(sweep, ThrowsMessage<MachineFailure>(HasSubstr("self-test")));
}

TEST(Device, ChunksAndBandsShrinkToItsMemory) {
  simt::reset({.memory = 16 << 20});
  const SweepJob job{{1, 10'000'000}, parse_stats("period,coaches")};
  const auto backend = cuda::make_sweep_backend(job, {}, 2);
  const auto first = backend->make_engine();
  EXPECT_NO_THROW(static_cast<void>(backend->make_engine()));
  const Geometry geometry({{100'000, 100'000}, five_moves(), {true, false}});
  EXPECT_GT(cuda::make_wavefront(geometry, {}, false)->band_count(), 1);
}

TEST(Device, ATableThatCannotFitIsRefused) {
  simt::reset({.memory = 16 << 20});
  const TableJob job{{100'000, 100'000}, {{50'000, 1}}, {false, false}};
  EXPECT_THAT([&] { fill_table(job, {on_device()}); },
              ThrowsMessage<Refusal>(HasSubstr("MiB on the device")));
}

}  // namespace
}  // namespace nimbit::test
