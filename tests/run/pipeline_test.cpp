// The scheduler and its relay.
#include "host/run/pipeline.hpp"

#include <gtest/gtest.h>

#include "host/run/relay.hpp"

namespace nimbit::test {
namespace {

TEST(Pipeline, ResultsComeInOrderAndWithinTheWindow) {
  for (const unsigned threads : {1U, 2U, 7U}) {
    const auto shape = PipelineShape::independent(2000, threads);
    std::atomic<u64> taken = 0;
    Relay relay(shape.slots);
    Pipeline<u64> pipeline(shape, [&](const Task& task) {
      EXPECT_LT(task.index, taken + shape.slots);
      Relay::Leg leg(relay, task.index);
      const u64 total = leg.await(0) + task.index;
      leg.publish(total);
      return total;
    });
    while (const auto total = pipeline.next()) {
      ASSERT_EQ(*total, taken * (taken + 1) / 2);
      ++taken;
    }
    EXPECT_EQ(taken, 2000);
  }
}

TEST(Pipeline, TheFirstFailureIsTheOneReported) {
  const auto shape = PipelineShape::independent(100, 4);
  Relay relay(shape.slots);
  Pipeline<u64> pipeline(shape, [&](const Task& task) {
    Relay::Leg leg(relay, task.index);
    if (task.index == 5) throw std::range_error("planted");
    leg.publish(leg.await(1));
    return task.index;
  });
  for (u64 i = 0; i < 5; ++i) EXPECT_EQ(pipeline.next(), i);
  EXPECT_THROW(pipeline.next(), std::range_error);
}

TEST(Pipeline, ItCanBeDroppedHalfWay) {
  std::atomic<u64> started = 0;
  {
    Pipeline<u64> pipeline(PipelineShape::independent(kMaxU64, 3), [&](const Task& task) {
      ++started;
      while (task.index > 0 && !task.unwanted) std::this_thread::yield();
      return task.index;
    });
    EXPECT_EQ(pipeline.next(), 0);
  }
  EXPECT_LE(started, 4);
}

}  // namespace
}  // namespace nimbit::test
