// When a table gets the kernel that is compiled for its game, and what happens if that goes wrong.
#include <gmock/gmock.h>

#include <simt/control.hpp>
#include <thread>

#include "host/base/errors.hpp"
#include "host/games/subtraction/fill/table.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

class GameKernel : public testing::Test {
 protected:
  GameKernel() {
    run.backend = Backend::kCuda;
    run.warn = [this](const std::string& text) { warnings += text; };
  }
  ~GameKernel() override { simt::reset(); }

  // Fills the table on the device, compares it with the CPU's, and returns the report's remark.
  [[nodiscard]] std::string remark_with(simt::Compiler compiler) const {
    simt::reset({.compiler = compiler});
    const TableResult result = fill_table(job, {run});
    EXPECT_EQ(result.totals, fill_table(job, {{.backend = Backend::kCpu}}).totals);
    return result.report.remark;
  }

  TableJob job{{1900, 2000}, {{2, 4}, {3, 0}, {3, 5}, {4, 1}, {6, 5}}, {true, true}};
  RunOptions run;
  std::string warnings;
};

TEST_F(GameKernel, TheReportSaysWhichKernelRanAndWhy) {
  EXPECT_EQ(remark_with(simt::Compiler::kSound), "kernel compiled for the game");
  EXPECT_EQ(remark_with(simt::Compiler::kAbsent), "general kernel, since NVRTC is not installed");
  job = {{50, 50}, {{0, 1}, {40, 0}}};
  EXPECT_THAT(remark_with(simt::Compiler::kSound), HasSubstr("does not suit"));
}

TEST_F(GameKernel, OneThatSpillsIsCompiledWithFewerWords) {
  job = {{3600, 3600}, {{1, 0}, {30, 0}}};
  ASSERT_EQ(cuda::game_tile_rows(Geometry(job)), 3584);  // four words in a lane
  EXPECT_THAT(remark_with(simt::Compiler::kSpilling), StartsWith("kernel compiled"));
}

TEST_F(GameKernel, AFaultOrAWrongValueLeavesTheDeviceOut) {
  for (const simt::Compiler compiler : {simt::Compiler::kFaulty, simt::Compiler::kCrashing}) {
    EXPECT_THAT([&] { return remark_with(compiler); },
                ThrowsMessage<MachineFailure>(HasSubstr("failed its self-test")));
  }
}

TEST_F(GameKernel, AShortJobIsNotWorthCompiling) {
  const Geometry geometry(job);
  simt::reset();
  EXPECT_THAT(choose_device_kernel(geometry, 2, {}).remark, HasSubstr("too short"));
  EXPECT_EQ(simt::counters().compilations, 0);
  EXPECT_TRUE(choose_device_kernel(geometry, 60, {}).compiled);
  simt::reset();
  run.backend = Backend::kAuto;
  run.verify = Verify::kCross;
  EXPECT_EQ(fill_table(job, {run}).report.compared_with, "cuda");
  EXPECT_EQ(simt::counters().compilations, 0);
}

TEST_F(GameKernel, CompilingCanBeStopped) {
  std::jthread stopped([] {});
  stopped.request_stop();
  EXPECT_THROW(choose_device_kernel(Geometry(job), 60, stopped.get_stop_token()), Stopped);
}

}  // namespace
}  // namespace nimbit::test
