// Progress is that of the whole job.
#include "host/run/work_counter.hpp"

#include <gtest/gtest.h>

#include "host/run/journal.hpp"

namespace nimbit::test {
namespace {

TEST(WorkCounter, AResumedCountIsTheRestOfTheSavedOne) {
  WorkCounter first;
  first.begin(1000, 0, nullptr);
  first.done = 400;
  Archive saved;
  first.list(saved);
  WorkCounter second;
  Archive restored(saved.saved());
  second.list(restored);
  EXPECT_DOUBLE_EQ(second.resumed_share(), 0.4);
  second.begin(50, 0, "moves");
  EXPECT_EQ(second.now().place, "at 0 of 50 moves");
  second.name_unit("cells");
  second.begin(600, 0, nullptr);
  second.done = 100;
  const Progress now = second.now();
  EXPECT_EQ(now.place, "at 500 of 1000 cells");
  EXPECT_DOUBLE_EQ(now.share, 0.5);
  EXPECT_NEAR(now.seconds_left(), 5 * now.seconds, now.seconds / 1e6);
}

TEST(WorkCounter, AStepIsAShareOfTheJobAndALimitLeavesNoEstimate) {
  WorkCounter work;
  work.enter({.name = "b = 3", .before = 0.25, .share = 0.5});
  work.begin(100, 0, nullptr);
  work.done = 50;
  work.reach({.key_name = "N", .last_key = 50, .rows = 1, .limit = 2});
  EXPECT_EQ(work.now().place, "for b = 3, at N = 50, 1 row");
  EXPECT_DOUBLE_EQ(work.now().share, 0.5);
  EXPECT_FALSE(std::isfinite(work.now().seconds_left()));
}

}  // namespace
}  // namespace nimbit::test
