// The emulator has to find each planted bug, in the build that is meant to.
#include <gtest/gtest.h>

#include <simt/control.hpp>

#include "kernels/device/devices.hpp"
#include "tests/emulator/planted.hpp"

namespace nimbit::test {
namespace {

int wrong_answers(Bug bug) {
  int wrong = 0;
  for (u64 seed = 1; seed <= 20; ++seed) wrong += run_planted(bug, seed) ? 0 : 1;
  return wrong;
}

class Emulator : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(Emulator, RunsACorrectProgram) { EXPECT_EQ(wrong_answers(Bug::kNone), 0); }

#if defined(SIMT_TSAN)

TEST_F(Emulator, FindsACounterWithoutAnAtomic) {
  EXPECT_DEATH(run_planted(Bug::kNoAtomic, 1), "data race");
}

TEST_F(Emulator, FindsTheRaceOfItsScope) {
  const bool blocks = simt::race_scope() == simt::RaceScope::kBlocks;
  EXPECT_DEATH(run_planted(blocks ? Bug::kRaceBetweenBlocks : Bug::kNoBarrier, 1), "data race");
}

#elif defined(SIMT_ASAN)

TEST_F(Emulator, FindsOverruns) {
  EXPECT_DEATH(run_planted(Bug::kGlobalOverrun, 1), "heap-buffer-overflow");
  EXPECT_DEATH(run_planted(Bug::kSharedOverrun, 1), "out of bounds|overflow|insufficient space");
}

#else

TEST_F(Emulator, FindsAMissingBarrier) { EXPECT_EQ(wrong_answers(Bug::kNoBarrier), 20); }
TEST_F(Emulator, StartsSharedMemoryDirty) { EXPECT_EQ(wrong_answers(Bug::kUnsetSharedMemory), 20); }
TEST_F(Emulator, FindsAMissingWait) { EXPECT_EQ(wrong_answers(Bug::kNoWait), 20); }

TEST_F(Emulator, FindsAPinnedBufferReusedTooSoon) {
  EXPECT_EQ(wrong_answers(Bug::kPinnedReusedTooSoon), 20);
}

TEST_F(Emulator, RunsStreamsInVaryingOrder) {
  EXPECT_GT(wrong_answers(Bug::kStreamsUnordered), 0);
  EXPECT_LT(wrong_answers(Bug::kStreamsUnordered), 20);
}

TEST_F(Emulator, FindsEarlyReturns) {
  EXPECT_DEATH(run_planted(Bug::kReturnBeforeBarrier, 1), "deadlock");
  EXPECT_DEATH(run_planted(Bug::kReturnBeforeShuffle, 1), "deadlock");
}

TEST_F(Emulator, RefusesAnOversizedBlock) {
  EXPECT_THROW(run_planted(Bug::kTooManyThreads, 1), KernelError);
}

#endif

}  // namespace
}  // namespace nimbit::test
