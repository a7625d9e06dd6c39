// Several devices in one process, and faults in the middle of a run.
#include <gmock/gmock.h>

#include <simt/control.hpp>

#include "host/base/errors.hpp"
#include "host/games/census/census.hpp"
#include "host/games/subtraction/fill/table.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/store/resumable_file.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rows.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Devices : public testing::Test {
 protected:
  Devices() {
    run.backend = Backend::kCuda;
    run.warn = [this](const std::string& text) { warnings += text; };
  }
  ~Devices() override { simt::reset(); }

  [[nodiscard]] std::string rows(const SweepOptions& options) const {
    return bytes_of([&](Output& output) { write_sweep(job, options, {Format::kRows}, output); });
  }

  SweepJob job{{1, 20'000}, parse_stats("period")};
  RunOptions run;
  std::string warnings;
};

// Of a device's self-test for this job.
u64 self_test_launches(const SweepJob& job) {
  simt::reset();
  self_test_sweep(job, Backend::kCuda);
  return simt::counters().launches;
}

TEST_F(Devices, AllShareASweepAndACensus) {
  const u64 idle = self_test_launches(job);
  simt::reset({.devices = 3});
  EXPECT_TRUE(rows({run, {500}}) == rows({by_reference()}));
  for (const std::size_t device : {0U, 1U, 2U})
    EXPECT_GT(simt::counters().launches_on[device], idle);
  const CensusSource census = plain_census({1, 11});
  const RowResult result = census.run({run}, nullptr);
  EXPECT_EQ(result.report.devices, 3);
  EXPECT_TRUE(result.totals == census.run({by_reference()}, nullptr).totals);
}

TEST_F(Devices, ACrossCheckKeepsEveryThreadOnFewStreams) {
  run.verify = Verify::kCross;
  run.threads = 40;
  for (const Backend backend : {Backend::kCpu, Backend::kCuda}) {
    simt::reset();
    run.backend = backend;
    const RowResult result = run_sweep(job, {run, {200}});
    EXPECT_EQ(result.report.threads, 40);
    EXPECT_EQ(result.report.compared_with, backend == Backend::kCpu ? "cuda" : "cpu");
    EXPECT_TRUE(result.totals == run_sweep(job, {by_reference()}).totals);
    // The job has at most 16 engines, and one more stream fills their tables.
    EXPECT_LE(simt::counters().most_streams, 17);
  }
}

TEST_F(Devices, AFailureInThrustNamesTheDevice) {
  simt::reset({.devices = 2,
               .fail_library_steps = true,
               .faulty_device = 1,
               .sound_launches = self_test_launches(job) + 1});
  EXPECT_THAT(
      [&] {
        run_sweep(job, {run, {200}});
      },
      ThrowsMessage<KernelError>(HasSubstr("on device 1 (emulator): CUDA: a step of Thrust")));
}

TEST_F(Devices, OnlyTheChosenOnesAreTouched) {
  simt::reset({.devices = 3});
  run.devices = {2};
  run.threads = 2;
  const TableJob table{{90, 90}, five_moves()};
  EXPECT_TRUE(fill_table(table, {run, {32}}).totals == fill_table(table, {by_reference()}).totals);
  run.devices = {2, 0};
  EXPECT_EQ(simt::counters().launches_on[0], 0);
  EXPECT_TRUE(rows({run}) == rows({by_reference()}));
  EXPECT_EQ(simt::counters().launches_on[1], 0);
  EXPECT_THROW(fill_table(table, {run}), Refusal);
  run.devices = {3};
  EXPECT_THAT([&] { return rows({run}); }, ThrowsMessage<MachineFailure>(HasSubstr("no device 3")));
}

TEST_F(Devices, OneThatFailsItsSelfTestIsLeftOutUnlessItWasNamed) {
  simt::reset({.devices = 3, .corrupt_downloads = true, .faulty_device = 1});
  EXPECT_EQ(run_sweep(job, {run, {500}}).report.devices, 2);
  EXPECT_THAT(std::exchange(warnings, ""), HasSubstr("device 1 (emulator) failed its self-test"));
  run.devices = {0, 1};
  EXPECT_THAT([&] { return rows({run}); },
              ThrowsMessage<MachineFailure>(HasSubstr("device 1 (emulator)")));
  run.devices = {};
  run.backend = Backend::kAuto;
  run.verify = Verify::kCross;
  EXPECT_TRUE(rows({run}) == rows({by_reference()}));
  EXPECT_THAT(warnings, HasSubstr("device 1 (emulator) failed"));
}

TEST_F(Devices, ATableMovesOnFromAnOldCardAndSaysWhy) {
  simt::reset({.devices = 2, .fail_launches = true, .launch_error = 209, .architecture = 61});
  EXPECT_EQ(fill_table({{90, 90}, five_moves()}, {run}).report.backend, Backend::kCuda);
  EXPECT_GT(simt::counters().launches_on[1], 0);
  EXPECT_THAT(warnings, HasSubstr("compute capability 6.1, and nimbit needs 7.5"));
}

TEST_F(Devices, ACardWithoutCodeGetsBothVersionsAndTheRemedy) {
  for (const int code : {209, 222}) {
    simt::reset({.driver_version = 99'040,
                 .fail_launches = true,
                 .launch_error = code,
                 .architecture = 86});
    EXPECT_THAT([&] { return rows({run}); },
                ThrowsMessage<MachineFailure>(testing::ContainsRegex(
                    "supports CUDA 99.4, .* built with CUDA 1[0-9]\\..* CUDAARCHS=86")));
  }
}

TEST_F(Devices, AForkedProcessIsToldToUseSpawn) {
  simt::reset({.forked = true});
  EXPECT_THAT([&] { return rows({run}); }, ThrowsMessage<MachineFailure>(HasSubstr("use spawn")));
}

TEST_F(Devices, ASweepFitsItsChunksToTheMemoryThatItReallyGets) {
  simt::reset({.devices = 2, .hidden_use = (u64{1} << 30) - (3 << 20)});
  job.window.count = 100'000;
  EXPECT_TRUE(rows({run}) == rows({by_reference()}));
  EXPECT_EQ(warnings, "");
}

// The first engine fits, and leaves too little for the second.
TEST_F(Devices, OutOfMemoryLeadsToSmallerChunks) {
  simt::reset({.hidden_use = (u64{1} << 30) - (8 << 20)});
  run.threads = 2;
  job.window.count = 400'000;
  EXPECT_TRUE(rows({run}) == rows({by_reference()}));
  EXPECT_THAT(warnings, HasSubstr("smaller chunks"));
}

TEST_F(Devices, OutOfMemoryLeadsToSmallerBands) {
  const TableJob table{{4000, 150}, five_moves(), {.grundy = true}};
  self_test_device_tables(Geometry(table));
  simt::reset({.hidden_use = (u64{1} << 30) - (1'370 << 10)});
  run.verify = Verify::kOff;
  u64 blocks = 0;
  const auto count = [&](const CellBlock&) { ++blocks; };
  EXPECT_TRUE(fill_table(table, {run, {4000}}, count).totals ==
              fill_table(table, {by_reference()}).totals);
  EXPECT_GT(blocks, 1);
}

TEST_F(Devices, AFaultInMidRunNamesTheDeviceAndKeepsTheCheckpoint) {
  const u64 sound = self_test_launches(job) + 100;
  run.verify = Verify::kCross;
  for (const bool wrong_value : {false, true}) {
    const ScratchFolder folder;
    const auto attempt = [&](const RunOptions& how) {
      ResumableFile file({folder.path("out"), false, {"job"}, 1e-9, how.verify, how.warn});
      Report report = write_sweep(job, {how, {200}, file.journal()}, {Format::kRows}, file).report;
      file.finish();
      return report;
    };
    simt::reset({.devices = 2,
                 .corrupt_downloads = wrong_value,
                 .fail_launches = !wrong_value,
                 .faulty_device = 1,
                 .sound_launches = sound});
    const auto named = HasSubstr("on device 1 (emulator)");
    if (wrong_value) {
      EXPECT_THAT([&] { attempt(run); }, ThrowsMessage<Mismatch>(named));
    } else {
      EXPECT_THAT([&] { attempt(run); }, ThrowsMessage<KernelError>(named));
    }
    EXPECT_THAT(folder.names(),
                testing::ElementsAre("out.nimbit-checkpoint", "out.nimbit-partial"));
    EXPECT_LT(attempt(by_reference()).computed, job.window.count);
    EXPECT_TRUE(read_file(folder.path("out")) == rows({by_reference()}));
  }
}

}  // namespace
}  // namespace nimbit::test
